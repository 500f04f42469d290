"""What drafts a model's lemmas, features and glosses: several small tables in one file."""

from pipeline_pkg.store.parquet import FLOATS, INT, TEXT, TEXTS, Artifact

MORPHOLOGY = Artifact("morphology", 1, table=TEXT, cue=INT, texts=TEXTS, numbers=FLOATS)
GLOSS_SCORES = Artifact("gloss_scores", 1, words=INT, drafted=INT, commonest=INT)
