RESULT = f"{OUT}minimalist/{{part}}.{{kind}}.parquet"
CURVES = f"{OUT}minimalist/curves.parquet"
LEARNT = f"{OUT}minimalist/{{part}}.mg"
PARTS = {1: ["recovery"], 2: ["movement"], 3: ["np", "dp", "refined", "refined_words"], 4: ["compactness"]}
PARTS[3] += ["from_text"] * settings.minimalist.from_text
LEXICON = f"{OUT}lexicon.mg"
PROPOSAL = {"proposed": artifact("proposal/items"), "derivations": artifact("proposal/derivations")}


def minimalist_artifacts():
    return {"minimalist": MINIMALIST, "curves": CURVES} if "minimalist" in settings.families else {}


def results_of(part):
    return {kind: RESULT.format(part=part, kind=kind) for kind in ("figures", "curves")}


def all_results(kind):
    numbers = sorted(settings.minimalist.experiments)
    return [results_of(part)[kind] for number in numbers for part in PARTS[number]]


def example(name):
    return str(PACKAGE / f"minimalist/lexicons/{name}.mg")


def get_sampling_settings(wildcards):
    return {"seed": settings.seeds[0], "alpha": settings.minimalist.alpha}


def get_treebank_pin(wildcards):
    pins = [settings.download.treebank[wildcards.split].model_dump()]
    return {"kind": "treebank", "url": settings.download.treebank_url, "pins": pins}
