# `publish` gives a model its own decoder and priors. Until then it has these, so they retrain nothing.
UNPUBLISHED = {"parsing": {"decoder": "mbr", "priors": True}}


def get_threads(wildcards):
    """With auto, the models that can train at once divide the cores."""
    threads = plan.systems[wildcards.experiment].settings.training.threads
    if threads != "auto":
        return threads
    at_once = sum(system.size() for system in map(plan.systems.get, plan.experiments)) * len(settings.seeds)
    return max(1, min(local_cores() // max(at_once, 1), SHARED_THREADS))


def get_training_inputs(wildcards):
    system = plan.systems[wildcards.experiment]
    model, select = system.settings.model, system.settings.training.select
    reads = plan.grounding_of(wildcards.experiment)
    names = ["vocabulary"] + ["ratings"] * reads["ratings"] + ["dice"] * reads["frames"]
    files = {name: artifact(name) for name in names} | {"language": LANGUAGE}
    files["corpus"] = corpus_of("train", wildcards.experiment, False)
    if "statistics" in tables_for(system.settings.priors):
        files["statistics"] = artifact("statistics/rated" if model.ratings and plan.has_ratings() else "statistics/unrated")
    if "pauses" in tables_for(system.settings.priors):
        files["pauses"] = artifact("pauses")
    if "outside" in tables_for(system.settings.priors):
        files["outside"] = artifact("outside_scores")
    if system.has_parser():
        files["reader"] = READER.format(reader=plan.readers.of(wildcards.experiment))
    if not model.grammar:
        return files
    for name in ("embeddings", "preterminals"):
        files[name] = artifact("{0}/{dimensions}d-{preterminals}".format(name, **as_read(system.settings)["model"]))
    if select == "likelihood":
        files["dev"] = corpus_of("validation", wildcards.experiment, False)
    if select == "gold_f1":
        files |= {"dev": corpus_of("dev", wildcards.experiment, False), "gold": gold_of("dev")}
    if system.settings.training.captions == "framed":
        files["situations"] = artifact("situations/train")
    if model.images:
        files["images"] = IMAGE_VECTORS
    if system.teacher:
        files["teacher"] = TRAINED.format(experiment=system.teacher, seed=wildcards.seed)
    return files


def get_training_settings(wildcards):
    system = plan.systems[wildcards.experiment]
    # Training decodes only to choose a checkpoint by gold F1.
    unused = {} if system.settings.training.select == "gold_f1" else UNPUBLISHED
    return {
        "name": wildcards.experiment,
        "experiment": as_read(system.settings) | unused,
        "teacher_priors": system.teacher and plan.systems[system.teacher].settings.parsing.priors,
        "seed": int(wildcards.seed),
        "code": settings.language,
        # A parser's module is imported by name, so no stage's fingerprint covers it.
        "source": fingerprint("pipeline_pkg.grammar.stages.train") + fingerprint(MODULES.get(system.kind, "groundgram.extending")) + "".join(map(digest, plan.code_of(wildcards.experiment))),
    } | ({"direction": settings.cues.direction} if as_read(system.settings)["training"]["lean"] else {})


def get_agreement_settings(wildcards):
    return {"seeds": settings.seeds, "size": plan.systems[wildcards.experiment].settings.training.dev_sentences}


def get_members(wildcards):
    members, first = plan.systems[wildcards.experiment].ensemble, int(wildcards.seed)
    return expand(TRAINED, experiment=members.of, seed=range(first, first + members.size))


def get_published(wildcards):
    system, reader = plan.systems[wildcards.experiment], reader_of(wildcards.experiment)
    is_alone = system.kind == TRANSFER and not system.is_trained()
    return {"trained": [] if is_alone else TRAINED.format_map(wildcards), "reader": READER.format(reader=reader) if reader else [], "division": DIVISION, "morphology": MORPHOLOGY if plan.readers.behind(wildcards.experiment) else []}


def get_publish_settings(wildcards):
    name, experiment = wildcards.experiment, as_read(plan.systems[wildcards.experiment].settings)
    whole = {"kind": TRANSFER, "language": settings.language, "seed": int(wildcards.seed), "experiment": experiment}
    return {"name": name, "seen": plan.seen(name), "parsing": experiment["parsing"], "letters": settings.data.letters, "settings": None if get_published(wildcards)["trained"] else whole}


def get_bundled_inputs(wildcards):
    first = {"experiment": plan.experiments[0], "seed": settings.seeds[0]}
    return {"model": MODEL.format_map(first), "metrics": METRICS.format_map(first)}


def get_bundled_settings(wildcards):
    return {"name": plan.experiments[0], "seen": plan.seen(plan.experiments[0])}


SCORED_RUNS = [run for run in plan.runs() if plan.has_gold(run.split)]


def get_evaluate_settings(wildcards):
    return {
        "runs": [run._asdict() for run in SCORED_RUNS],
        "predicts": {name: plan.predicts(name) for name in plan.experiments},
        "protocol": asdict(PROTOCOL),
        "supervised": list(filter(plan.is_corrected, plan.experiments)),
    }


def get_parse_settings(wildcards):
    priors = wildcards.priors == "on"
    return {"decoder": wildcards.decoder, "priors": priors}


def get_parse_inputs(wildcards):
    """The neural parser reads the encoder's vectors. A grammar reads that parser's scores."""
    system, split = plan.systems[wildcards.experiment], wildcards.split
    if system.kind not in (TRANSFER, LIGHT):
        return {"corpus": corpus_of(split, wildcards.experiment)}
    encodings = encodings_of(plan.readers.of(wildcards.experiment), split) if system.kind == TRANSFER else []
    return {"corpus": [artifact(f"tokens/{split}")], "encodings": encodings}


def get_parse_threads(wildcards):
    """The whole text is the longest job left, and what the user is waiting for."""
    return max(get_threads(wildcards), SHARED_THREADS if wildcards.split == "train" else 1)
