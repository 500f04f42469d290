"""Pack a model as the one that ships with groundgram: small, without ratings, and with a card."""

import logging
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic, write_lines
from pipeline_pkg.grammar.storage import load_parser, save_parser
from pipeline_pkg.store.model import CARD
from pipeline_pkg.store.results import METRICS, SCORES
from pipeline_pkg.store.sentences import SENTENCES

log = logging.getLogger(__name__)

_CARD = """\
# The bundled model for English captions

A lexicalised PCFG of {nonterminals} nonterminals, {preterminals} preterminals and {words:,} words.
It gives function heads, and parses with its grammar alone. Its weights are at half precision.

It is **not unsupervised**. It was trained towards the posteriors of the grammar of `grounded`, and
so has seen {seen}.
It has seen no English tree, but the cues of `grounded` were chosen on MSCOCO's dev trees.

## Data

- {read:,} captions were read, from a pool of {pool:,} MSCOCO training captions (Chen et al. 2015;
  © the COCO Consortium, CC BY 4.0). It holds single words from them.
- Its teacher read the concreteness norms of Brysbaert et al. (2014). This folder has no copy.
- The teacher's [networks](../parser/networks/card.md) were trained on Universal Dependencies.

**Licence:** [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/), as for those networks.

## Rebuilding it

This writes it to `out/bundle`:

```sh
groundgram run --preset english --data DIR --out out
```

## Scores

Seed {seed}, before the weights were rounded, on the splits of Su et al. (2021) and by their
protocol, in which UAS is undirected. Expect much less on text that is not captions.

| Split | Corpus F1 | Sentence F1 | DAS | UAS |
|---|---|---|---|---|"""
_ROW = "| {split} | {corpus_f1:.2f} | {sentence_f1:.2f} | {das:.2f} | {uas:.2f} |"


def bundle(
    model: Path, scores: Path, metrics: Path, tokens: Path, folder: Path, name: str, seen: str
) -> None:
    parser = load_parser(model)
    sizes, parsing = parser.experiment.model, parser.experiment.parsing
    if parsing.priors or not getattr(parser, "scores_words", False):
        raise InputError(f"{name} needs its priors to parse. Bundle the preset english's model.")
    run = {"experiment": name, "seed": parser.seed, "decoder": parsing.decoder, "priors": False}
    rows = [
        r for r in SCORES.rows(scores) if run.items() <= r.items() and r["das"] and r["corpus_f1"]
    ]
    card = _CARD.format(
        **vars(sizes),
        words=parser.word_count,
        seen=seen,
        read=max(row["sentences"] for row in METRICS.rows(metrics)),
        pool=SENTENCES.open(tokens).metadata.num_rows,
        seed=parser.seed,
    )
    with atomic(folder) as partial:
        parser.files = {"vocabulary": parser.files["vocabulary"]}
        save_parser(partial, parser.half())
        write_lines(partial / CARD, [card, *map(_ROW.format_map, rows)])
    log.info("%d bytes", sum(file.stat().st_size for file in folder.iterdir()))
