# What ends the name of a reader that has learnt from the examples
CORRECTED = "+examples"
EXAMPLES = artifact("examples")
COMPLETED = artifact("completed/{reader}")
LESSONS = Path(settings.out, SCRATCH, "lessons.parquet")
HAS_CORPUS = bool(plan.text and plan.with_models())


def is_corpus(path):
    return HAS_CORPUS and Path(CORPUS).exists() and path.exists() and path.samefile(CORPUS)


def gather_lessons():
    """A job on a cluster reads this file too, and has to find what the run found."""
    if workflow.is_main_process:
        for path in filter(is_corpus, set(plan.input_files()) - set(plan.examples) | set(plan.text)):
            raise InputError(f"{path} is an input, but this run writes there too. Rename it, or choose another --out.")
        # A named language's tokeniser may need a package, which a text of tokens does without.
        has_rules = settings.language == NEUTRAL or plan.has_untokenised_text()
        is_divided = plan.text and has_rules and not settings.data.tokenized
        rules = Tokeniser(settings.language, letters=settings.data.letters) if is_divided else None
        with decoding_as(settings.data.encoding):
            lessons.gather(EXAMPLE_FILES, Path(settings.out), HAS_CORPUS, LESSONS, rules)
    return lessons.tally_of(LESSONS)


# The master copy is always read, whether or not it is named.
EXAMPLE_FILES = [path for path in plan.examples if not is_corpus(path)]
try:
    TALLY = gather_lessons() if HAS_CORPUS or EXAMPLE_FILES else lessons.Tally()
except InputError as error:
    staleness.refuse(Path(settings.out), error)
plan.taken = TALLY.taken if any(map(plan.readers.behind, plan.experiments)) else 0
DIVISION = artifact("division") if TALLY.divided else []
MORPHOLOGY = artifact("morphology") if HAS_CORPUS and (TALLY.analysed or plan.has_evidence()) else []
ESTIMATE, HELD_OUT = artifact("estimate"), artifact("held_out")


def reader_of(experiment):
    reader = plan.readers.of(experiment)
    return reader and reader + CORRECTED * bool(plan.taken)


def first_reader():
    return next(filter(None, map(plan.readers.behind, plan.experiments)))


def get_completed(wildcards):
    return COMPLETED.format(reader=first_reader()) if plan.taken else []


def get_reviewed(wildcards):
    """One derivation has no posteriors."""
    run = plan.parse_of_text(plan.with_models()[0])
    return parses_of(run._replace(decoder="mbr") if run.decoder == "viterbi" else run)


def get_signature(wildcards):
    """Say what labelled the text."""
    names = dict.fromkeys([plan.with_models()[0], *filter(None, [plan.light])])
    return {"parser": "; ".join(f"the model {name} of groundgram, which has seen {plan.seen(name)}" for name in names)}


def get_drafting_settings(wildcards):
    return get_signature(wildcards) | {"heads": settings.heads}


def get_corpus_settings(wildcards):
    return get_drafting_settings(wildcards) | {"names": [plan.with_models()[0], *filter(None, [plan.light])]}


def notices_of_examples():
    if TALLY.taken and not plan.taken:
        return [f"Your edits of {TALLY.taken:,} sentences are kept. Only transfer and light would learn from them."]
    return TALLY.describe()


def get_correcting_threads(wildcards):
    """Leave a core for the estimate: two processes share two cores better than two threads do."""
    return max(1, min(local_cores() - 1, SHARED_THREADS)) if is_local() else SHARED_THREADS
