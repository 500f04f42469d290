"""A division of words, from one example to the corpus and to the model."""

import groundgram
from pipeline_pkg.io.conllu import read_treebank
from tests.running import jobs_in, run_command

EXAMPLE = """\
# text = sa pula-ku nemi.
1	sa	_	PRON	_	_	4	nsubj	_	_
2-3	pula-ku	_	_	_	_	_	_	_	_
2	pula	_	NOUN	_	_	4	obl	_	_
3	ku	_	ADP	_	_	2	case	_	_
4	nemi	_	VERB	_	_	0	root	_	SpaceAfter=No
5	.	_	PUNCT	_	_	4	punct	_	_

"""


def test_the_corpus_and_the_model_follow_an_example_and_named_letters(write, tmp_path):
    text = write("a.txt", "sa pula-ku nemi.\n!ora tesi-ku nemi!\nsa nemi.\n")
    options = ["--text", text, "--examples", write("a.conllu", EXAMPLE), "--letters", "!{"]
    out = ["--out", tmp_path / "out", "--cores", "1"]
    result = run_command("run", *options, "--encoder", "none", *out, "--", "corpus.conllu")
    assert result.returncode == 0, result.stderr
    _, second, _ = read_treebank(tmp_path / "out/corpus.conllu")
    assert second.forms == ["!ora", "tesi", "ku", "nemi", "!"]
    [parsed] = groundgram.load(tmp_path / "out/models/transfer/1").parse(["!ami wela-ku."])
    assert parsed.tokens == ["!ami", "wela", "ku", "."]
    # Another label changes no word, so the text is not cut or counted again.
    write("a.conllu", EXAMPLE.replace("obl", "obj"))
    result = run_command("run", *out, "--", "-n")
    jobs = jobs_in(result.stdout + result.stderr)
    assert "correct" in jobs and "tokenise" not in jobs


def test_a_text_of_tokens_needs_no_segmenter_for_its_examples(write, tmp_path):
    options = ["--text", write("a.conllu", EXAMPLE), "--examples", write("b.conllu", EXAMPLE)]
    result = run_command("run", *options, "--language", "ko", "--out", tmp_path / "out", "--", "-n")
    assert result.returncode == 0 and "correct" in jobs_in(result.stdout + result.stderr)


def test_a_translation_in_a_comment_is_read_however_late_it_comes(write, tmp_path):
    text = write("a.txt", "sa nemi.\n" * 300 + "# translation = I sleep.\nsa nemi.\n")
    result = run_command("run", "--text", text, "--out", tmp_path / "out", "--", "-n")
    assert "align_translations" in jobs_in(result.stdout + result.stderr)
