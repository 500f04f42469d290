LANGUAGES = f"{OUT}languages.parquet"
LANGUAGE_RUN = f"{OUT}languages/{{corpus}}/{{condition}}.parquet"
LANGUAGE_RUNS = [
    LANGUAGE_RUN.format(corpus=name, condition=condition)
    for name, treebank in plan.corpora.items()
    for condition in ["plain", "enciphered", "unseen"][: 3 if treebank.role == "target" else 1]
]


def shared_config():
    return settings.model_dump(mode="json", include={"seeds", "device", "encoder", "corpus", "transfer", "recipes"})


def get_language_settings(wildcards):
    role = plan.corpora[wildcards.corpus].role
    count = None if (role, wildcards.condition) == ("target", "plain") else 1
    return {**wildcards, "role": role, "source": digest(PACKAGE), "config": shared_config() | {"experiments": settings.experiments[:count]}}


def get_language_places(wildcards):
    return {"out": f"{OUT}languages/{wildcards.corpus}/{wildcards.condition}", "python": sys.executable, "package": str(PACKAGE.parent)}


SMALL_LANGUAGES = f"{OUT}small_languages.parquet"
SMALL_LANGUAGE_RUN = f"{OUT}small_languages/{{corpus}}/{{condition}}.parquet"
SMALL_LANGUAGE_RUNS = expand(SMALL_LANGUAGE_RUN, corpus=plan.small_targets, condition=["glosses", "translations", "words", "examples", "shuffled"])


def get_small_language_settings(wildcards):
    config = shared_config() | {"experiments": settings.experiments[:1]}
    return {**wildcards, "scored": settings.treebanks.scored, "source": digest(PACKAGE), "config": config}


def get_small_language_places(wildcards):
    return get_language_places(wildcards) | {"out": f"{OUT}small_languages/{wildcards.corpus}/{wildcards.condition}"}
