"""The commands of docs/guides/treebank.md, run for real, with the edit that it describes."""

import shlex

from pipeline_pkg.io.conllu import read_treebank
from tests.conftest import SHARED
from tests.io.test_interlinear import flextext, item, morph
from tests.morphology.language import clauses
from tests.running import run_command
from tests.test_docs import GUIDE, blocks
from tests.treebank.folder import edit
from tests.validity import errors_of


def generated():
    """A stand-in for the guide's text, whose last sentence has no glosses."""

    def word(token):
        parts = zip(token.note("MSeg").split("-"), token.note("Gloss").split("-"), strict=True)
        morphs = "".join(morph(form, gloss, "") for form, gloss in parts)
        return f"<word>{item('txt', token.form, 'qaa')}<morphemes>{morphs}</morphemes></word>"

    phrases = [f"<phrase><words>{''.join(map(word, s.tokens))}</words></phrase>" for s in clauses()]
    return flextext(*phrases, f"<phrase>{item('txt', 'sabeni gile', 'qaa')}</phrase>").encode()


def test_from_a_text_to_a_treebank(encoder, tmp_path):
    real = SHARED / "data/interlinear/apalai.flextext"
    (tmp_path / real.name).write_bytes(real.read_bytes() if real.exists() else generated())
    corpus, said = tmp_path / "apalai/corpus.conllu", []
    for line in "".join(blocks(GUIDE, "sh")).splitlines():
        if len(said) == 1:
            edit(corpus, 0, 2, deprel="dislocated")
            for place in range(1, 10):
                edit(corpus, place, comment="checked = yes")
        result = run_command(*shlex.split(line)[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        said.append(result.stdout)
    first, second, exported = said
    assert "Each word's commonest gloss gets" in first and "cross-validation" not in first
    assert "By cross-validation on your 10 trees" in second
    drafts = list(read_treebank(corpus))[10:]
    assert any(s.has("lemma") and s.has("feats") for s in drafts)
    assert any(token.has_drafted_gloss for s in read_treebank(corpus) for token in s.tokens)
    assert not errors_of(corpus)
    page = (tmp_path / "apalai/report/index.html").read_text()
    for name in ("rounds", "sketch_orders_checked", "sketch_features_drafted"):
        assert f'id="{name}"' in page
    [released] = (tmp_path / "apalai/export").glob("UD_Apalai-Stories/*.conllu")
    assert (
        released.name == "apy_stories-ud-test.conllu" and len(list(read_treebank(released))) == 10
    )
    assert "Levels 1 to 3: passed" in exported and "Level 4: " in exported
    assert list((tmp_path / "apalai/export").glob("*.eaf"))
