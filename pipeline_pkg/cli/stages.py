"""`groundgram stages`: what each rule reads and writes, and how to rerun it."""

from argparse import Namespace

# Each rule's job, what it reads, and what it writes under OUT
STAGES = {
    "demo": ("generate the demo corpus", "nothing", "data/demo/"),
    "download": ("fetch MSCOCO", "the pinned files", "data/download/"),
    "hold_out": ("divide one file into splits", "your captions", "data/split/"),
    "language": ("copy lemmas and stop words", "spaCy's tables", "artifacts/language.parquet"),
    "gold": ("read the gold files", "trees, dependencies", "artifacts/gold/"),
    "tokenise": ("cut captions into words", "captions, language, gold", "artifacts/tokens/"),
    "divide": ("sample a large text", "tokens", "artifacts/tokens/"),
    "ratings": (
        "read or estimate concreteness",
        "norms, or tokens and images",
        "artifacts/ratings.parquet",
    ),
    "concreteness": ("rate each word", "tokens, ratings", "artifacts/concreteness/"),
    "shared_phrases": (
        "score what an image's captions share",
        "tokens",
        "artifacts/shared_phrases/",
    ),
    "embed": ("encode a shard of photographs", "photographs", "artifacts/image_shards/"),
    "prompts": ("encode the inventory", "the inventory", "artifacts/prompts.parquet"),
    "images": (
        "match photographs to captions",
        "captions, image_shards",
        "artifacts/images/, artifacts/skipped/",
    ),
    "label": ("label each photograph", "images, prompts", "artifacts/labels/"),
    "features": (
        "make other image vectors",
        "a .npy file, or situations",
        "artifacts/features.parquet",
    ),
    "situations": ("give each image its frame", "tokens, frames, labels", "artifacts/situations/"),
    "dice": ("score words against labels", "tokens, situations", "artifacts/dice.parquet"),
    "align": ("link labels to words", "tokens, situations, dice", "artifacts/alignments/"),
    "spans": ("find the rewarded spans", "alignments", "artifacts/spans/"),
    "vocabulary": ("keep the commonest words", "tokens", "artifacts/vocabulary.parquet"),
    "vectors": ("train word vectors", "tokens, vocabulary", "artifacts/vectors.parquet"),
    "preterminals": (
        "cluster the words",
        "vocabulary, vectors",
        "artifacts/embeddings/, artifacts/preterminals/",
    ),
    "statistics": (
        "estimate the cues' traits",
        "tokens, concreteness, vectors",
        "artifacts/statistics/",
    ),
    "count": (
        "count statistics for the learnt cues",
        "tokens",
        "artifacts/corpus_statistics.parquet",
    ),
    "encode": ("encode a shard of the text", "tokens, the encoder", "artifacts/encodings/"),
    "adapt": (
        "weigh the encoder, and self-train",
        "corpus_statistics, encodings, concreteness",
        "artifacts/readers/",
    ),
    "examples": ("check the corrected trees", "your CoNLL-U", "artifacts/examples.parquet"),
    "correct": (
        "train the cues on them",
        "examples, readers, encodings",
        "artifacts/readers/, artifacts/completed/",
    ),
    "cues": ("score arcs, spans and labels", "tokens, encodings, readers", "artifacts/cues/"),
    "train": (
        "train one experiment and seed",
        "the training split's artifacts",
        "trained/, checkpoints/, metrics/",
    ),
    "distil": ("train the light model", "tokens, cues, readers", "trained/"),
    "ensemble": ("gather seeds into one model", "trained", "trained/"),
    "publish": ("set a model's default decoder", "trained", "models/"),
    "agreement": ("choose among seeds", "models, checkpoints, dev tokens", "agreement/, chosen/"),
    "bundle": ("pack the bundled model", "models, scores", "bundle/"),
    "parse": ("parse a split", "trained, tokens, concreteness, spans", "parses/"),
    "parse_rest": ("parse a shard of a large text", "the light model, tokens", "parses/"),
    "corpus": ("write the parsed text", "tokens, parses, completed", "corpus.conllu"),
    "review": ("choose what to correct next", "tokens, parses, examples", "review.conllu"),
    "oracle": ("make the best binary trees", "gold", "parses/"),
    "evaluate": ("score the parses", "parses, gold", "scores.parquet"),
    "compare": ("break down and compare scores", "parses, gold, tokens", "comparison/"),
    "symbols": ("list each symbol's phrases", "trained, tokens", "symbols/"),
    "cue_views": ("vary and encode a source", "a treebank", "artifacts/sources/"),
    "cue_fit": ("train a cue network", "sources", "checkpoints/cues/"),
    "cue_bundle": ("gather the cue networks", "checkpoints/cues/", "cues/"),
    "language_run": ("run the preset text on a treebank", "its words", "languages/"),
    "language_scores": ("join those scores", "languages/", "languages.parquet"),
    "mg_download": ("fetch ParTUT", "the pinned files", "data/partut/"),
    "mg_treebank": ("read the treebank", "CoNLL-U", "artifacts/treebank/"),
    "mg_recovery": ("Minimalist experiment 1", "an example lexicon", "minimalist/recovery.*"),
    "mg_movement": ("Minimalist experiment 2", "two example lexicons", "minimalist/movement.*"),
    "mg_dependencies": (
        "Minimalist experiment 3",
        "treebank, lexicon.mg",
        "minimalist/np.*, dp.* and more",
    ),
    "mg_compactness": ("Minimalist experiment 4", "treebank", "minimalist/compactness.*"),
    "mg_propose": ("propose items from the text", "corpus.conllu", "artifacts/proposal/"),
    "mg_learn": ("weigh them by variational Bayes", "proposal", "lexicon.mg"),
    "mg_gather": ("join those results", "minimalist/", "minimalist.parquet"),
    "report": ("write the report", "scores, comparison, symbols and more", "report/"),
}


def main(arguments: Namespace) -> int:
    for name, (job, reads, writes) in STAGES.items():
        print(
            f"{name}: {job}\n  reads   {reads}\n  writes  {writes}\n  rerun   -- --forcerun {name}"
        )
    print(
        "\nA stage reruns by itself when its settings, inputs or code change. To force one, and all"
        "\nthat follows it, add its `rerun` to the command that you ran, or to this one:"
        "\n\n  groundgram run --out OUT --config OUT/run-config.yaml -- --forcerun align"
    )
    return 0
