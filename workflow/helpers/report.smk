SYMBOLS = f"{OUT}symbols/{{experiment}}/{{seed}}.parquet"
COMPARISON = f"{OUT}comparison/{{split}}.parquet"


def runs_on(split):
    return [run for run in plan.runs() if run.split == split]


def get_compare_settings(wildcards):
    systems = {name: {"predicts": plan.predicts(name), "control": plan.control(name)} for name in plan.experiments}
    return {"runs": [run._asdict() for run in runs_on(wildcards.split)], "systems": systems, "protocol": asdict(PROTOCOL)}


def caption_artifacts():
    """Return what the report reads, by the names that it knows them by."""
    seed, shown = settings.seeds[0], ["train", *settings.splits][-1]
    names = [f"{name}/{split}" for name in ["tokens"] + ["situations"] * plan.has_frames() for split in ["train", *settings.splits]]
    names += ["concreteness/train", f"concreteness/{shown}"] * plan.has_ratings() + [f"alignments/{shown}"] * plan.has_frames()
    names += [f"gold/{split}" for split in settings.splits if gold_of(split)]
    files = {name: artifact(name) for name in names} | ({"corpus": CORPUS_NOTES} if HAS_CORPUS else {})
    files |= {"treebank": artifact("treebank")} if HAS_CORPUS else {}
    files |= {"gloss_scores": artifact("gloss_scores")} if MORPHOLOGY else {}
    files |= {"examples": EXAMPLES, "estimate": ESTIMATE, "held_out": HELD_OUT} if plan.taken else {}
    # Scores of an earlier run must not pass for this one's.
    files |= {"scores": SCORES} if SCORED_RUNS or Path(SCORES).exists() else {}
    files |= {f"comparison/{split}": COMPARISON.format(split=split) for split in settings.splits}
    for run in runs_on(shown):
        files.setdefault(f"parses/{run.experiment}", parses_of(run))
    for name in filter(plan.readers.behind, plan.experiments):
        files[f"reader/{name}"] = READER.format(reader=plan.readers.behind(name))
        files[f"text/{name}"] = files.get(f"parses/{name}") if settings.splits and not plan.text else parses_of(plan.parse_of_text(name))
        files |= {"links": LINKS.format(reader=plan.readers.behind(name))} if plan.has_evidence() and "links" not in files else {}
    for name in plan.trained():
        files[f"symbols/{name}"] = SYMBOLS.format(experiment=name, seed=seed)
        files |= {f"metrics/{name}/{n}": METRICS.format(experiment=name, seed=n) for n in settings.seeds}
        if plan.systems[name].settings.model.images:
            files["images"] = IMAGE_VECTORS
    return files


REPORTED = (caption_artifacts() if plan.experiments else {}) | minimalist_artifacts()
REPORTED |= {"languages": LANGUAGES} if plan.corpora else {}
REPORTED |= {"small_languages": SMALL_LANGUAGES} if plan.small_targets else {}


def notices_of_text():
    if not plan.light:
        return []
    return [
        f"The encoder read an even sample of up to {settings.corpus.encoded_tokens:,} tokens (corpus.encoded_tokens), "
        f"and {plan.light} parsed any others. Counts of the text are the sample's."
    ]


def get_report_settings(wildcards):
    is_generated = any(path.parent == Path(OUT, "data/demo") for path in plan.input_files())
    return {
        "settings": portable(settings.model_dump(mode="json", exclude={"recipes", "download"}), Path(settings.out)) | {"recipes": plan.described()},
        "systems": plan.described(),
        "seen": {name: plan.seen(name) for name in settings.experiments if plan.corpora or plan.small_targets},
        "names": list(REPORTED),
        "is_mscoco": plan.is_mscoco(),
        "notices": [NOTICE] * is_generated + notices_of_text() + notices_of_examples(),
        "template": digest(PACKAGE / "report/page.html"),
    }


def get_report_places(wildcards):
    folder = plan.photographs or plan.illustrations()
    return {"logs": f"{OUT}logs"} | ({"photographs": str(folder)} if folder else {})
