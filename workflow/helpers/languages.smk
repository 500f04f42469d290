LANGUAGES = f"{OUT}languages.parquet"
LANGUAGE_RUN = f"{OUT}languages/{{corpus}}/{{condition}}.parquet"
LANGUAGE_RUNS = [
    LANGUAGE_RUN.format(corpus=name, condition=condition)
    for name, treebank in plan.corpora.items()
    for condition in ["plain", "enciphered", "unseen"][: 3 if treebank.role == "target" else 1]
]


def get_language_settings(wildcards):
    role = plan.corpora[wildcards.corpus].role
    count = None if (role, wildcards.condition) == ("target", "plain") else 1
    shared = settings.model_dump(mode="json", include={"seeds", "device", "encoder", "corpus", "transfer", "recipes"})
    return {**wildcards, "role": role, "source": digest(PACKAGE), "config": shared | {"experiments": settings.experiments[:count]}}


def get_language_places(wildcards):
    return {"out": f"{OUT}languages/{wildcards.corpus}/{wildcards.condition}", "python": sys.executable, "package": str(PACKAGE.parent)}
