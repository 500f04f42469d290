"""The files of FLEx, ELAN, Toolbox, CLDF, SIGMORPHON and TMX."""

import json

import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.size import estimated_tokens
from pipeline_pkg.io.reading import read_sentences
from pipeline_pkg.io.records import Request, tiers_in


def read(path, form=None, tiers="", **more):
    return list(read_sentences(Request(path, form, tiers=tiers_in(tiers), **more)))


def summary(sentence):
    return sentence.text, sentence.glosses, sentence.comment("translation")


def item(kind, text, language="en"):
    return f'<item type="{kind}" lang="{language}">{text}</item>'


def flextext(*phrases):
    body = f"<paragraphs><paragraph><phrases>{''.join(phrases)}</phrases></paragraph></paragraphs>"
    title = item("title-abbreviation", "goat")
    return f"<document><interlinear-text>{title}{body}</interlinear-text></document>"


def morph(form, gloss, tag):
    return f"<morph>{item('txt', form, 'qaa')}{item('gls', gloss)}{item('msa', tag)}</morph>"


FLEX = flextext(
    f"""<phrase speaker="A" begin-time-offset="0" end-time-offset="900">
    {item("segnum", "1.2")}<words>
    <word>{item("txt", "Pulak", "qaa")}
    <morphemes>{morph("pula", "goat", "n")}{morph("-ek", "PL", "n:Num")}</morphemes></word>
    <word>{item("txt", "nemi", "qaa")}{item("gls", "sleep")}{item("pos", "vi")}</word>
    <word>{item("punct", ".", "qaa")}</word></words>
    {item("gls", "Goats sleep.")}{item("gls", "Les chèvres dorment.", "fr")}</phrase>""",
    f"<phrase>{item('txt', 'Sa nemi.', 'qaa')}<words/>{item('gls', 'I sleep.')}</phrase>",
    f"<phrase><words/>{item('gls', 'Only a translation.')}</phrase>",
)


def test_flex_gives_every_tier_and_never_takes_a_translation_for_the_text(write, caplog):
    first, second = read(write("a.flextext", FLEX))
    assert summary(first) == ("Pulak nemi.", ["goat-PL", "sleep", ""], "Goats sleep.")
    assert [(t.upos, t.xpos) for t in first.tokens[:2]] == [("NOUN", "n"), ("VERB", "vi")]
    assert first.tokens[0].note("MSeg") == "pula-ek"
    keys = ("sent_id", "speaker", "begin_ms", "end_ms", "translation_fr")
    assert list(map(first.comment, keys)) == ["goat-1.2", "A", "0", "900", "Les chèvres dorment."]
    assert summary(second) == ("Sa nemi.", [], "I sleep.")
    assert "have no text, and are left out: 1" in caplog.text


def test_a_language_of_flex_is_chosen_or_listed(write):
    path = write("a.flextext", FLEX)
    assert read(path, tiers="translation=fr")[0].comment("translation") == "Les chèvres dorment."
    with pytest.raises(InputError, match="en, fr\\. Choose with --tiers"):
        read(path, tiers="translation=de")


def test_a_table_of_tags_overrules_the_usual_ones(write):
    tags = write("tags.csv", "Tag;UPOS\nn;NOUN, PROPN\nvi;aux\n")
    noun, verb, _ = read(write("a.flextext", FLEX), tag_map=tags)[0].tokens
    assert (noun.upos, noun.note("Tags"), verb.upos) == (None, "NOUN,PROPN", "AUX")


@pytest.mark.parametrize("suffix", ["flextext", "eaf", "tmx"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares entities"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]><a>&b;</a>', "declares entities"),
        ("<a>\n<b></a>", "line 2: this is not well-formed"),
        ("<html/>", "starts with <html>"),
        ('<?xml version="1.0" encoding="nonesuch"?><a/>', "Save it as UTF-8"),
    ],
)
def test_bad_xml_is_refused(write, suffix, content, message):
    with pytest.raises(InputError, match=message):
        read(write(f"a.{suffix}", content))


def eaf(*tiers):
    """A tier is its name, its parent, its constraint and its annotations, with times or parents."""
    slots, parts = set(), []
    for name, parent, constraint, annotations in tiers:
        found = []
        for key, value, *place in annotations:
            if isinstance(place[0], int):
                slots |= set(place)
                kind, where = (
                    "ALIGNABLE",
                    f'TIME_SLOT_REF1="t{place[0]}" TIME_SLOT_REF2="t{place[1]}"',
                )
            else:
                kind, where = "REF", f'ANNOTATION_REF="{place[0]}"'
                where += "".join(f' PREVIOUS_ANNOTATION="{before}"' for before in place[1:])
            found.append(
                f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{key}" {where}>'
                f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>"
            )
        above = f'PARENT_REF="{parent}"' if parent else ""
        parts.append(
            f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="t{constraint}" {above}>'
            f"{''.join(found)}</TIER>"
        )
    times = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}"/>' for n in slots)
    kinds = ["Symbolic_Association", "Symbolic_Subdivision", "Time_Subdivision"]
    types = "".join(
        f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="t{n}" CONSTRAINTS="{kind}"/>'
        for n, kind in enumerate(kinds, 1)
    )
    body = f"<TIME_ORDER>{times}</TIME_ORDER>{''.join(parts)}{types}"
    return f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>"


def test_elan_follows_references_and_puts_speakers_in_the_order_of_time(write):
    content = eaf(
        ("ref@A", None, 0, [("a", "s2", 500, 900)]),
        ("tx@A", "ref@A", 1, [("b", "Pulak nemi.", "a")]),
        ("word@A", "tx@A", 2, [("d", "nemi", "b", "c"), ("c", "Pulak", "b")]),
        ("mb@A", "word@A", 2, [("e", "pula", "c"), ("f", "-ek", "c", "e"), ("g", "nemi", "d")]),
        ("ge@A", "mb@A", 1, [("h", "goat", "e"), ("i", "-PL", "f"), ("j", "sleep", "g")]),
        ("ft@A", "ref@A", 1, [("k", "Goats sleep.", "a")]),
        ("note@A", "ref@A", 1, [("n", "whispered", "a")]),
        ("ref@B", None, 0, [("l", "s1", 0, 400)]),
        ("tx@B", "ref@B", 1, [("m", "Ke?", "l")]),
    )
    first, second = read(write("a.eaf", content))
    keys = ("sent_id", "speaker", "begin_ms", "end_ms")
    assert [list(map(s.comment, keys)) for s in (first, second)] == [
        ["s1", "B", "0", "400"],
        ["s2", "A", "500", "900"],
    ]
    assert summary(second) == ("Pulak nemi.", ["goat-PL", "sleep", ""], "Goats sleep.")
    assert second.comment("note") == "whispered" and first.text == "Ke?"


@pytest.mark.parametrize(
    "tiers",
    [
        [
            ("Mia", None, 0, [("a", "pulak nemi", 0, 9)]),
            ("Mia Translation", "Mia", 1, [("b", "Goats sleep.", "a")]),
        ],
        [
            ("Transcription", None, 0, [("a", "pulak nemi", 0, 9)]),
            ("Free Translation", None, 0, [("b", "Goats sleep.", 1, 10)]),
        ],
        [
            ("ref", None, 0, [("a", "1", 0, 9)]),
            ("words", "ref", 3, [("c", "nemi", 4, 9), ("d", "pulak", 0, 4)]),
            ("fte", "ref", 1, [("b", "Goats sleep.", "a")]),
        ],
    ],
)
def test_other_layouts_of_elan_need_no_flag(write, tiers):
    [sentence] = read(write("a.eaf", eaf(*tiers)))
    assert (sentence.text, sentence.comment("translation")) == ("pulak nemi", "Goats sleep.")


def test_ambiguous_tiers_are_listed_with_the_flag_that_chooses(write):
    path = write(
        "a.eaf",
        eaf(
            ("one", None, 0, [("a", "Goats sleep.", 0, 9)]),
            ("two", None, 0, [("b", "pulak nemi", 0, 9)]),
        ),
    )
    with pytest.raises(InputError, match="one, two\\. Choose with --tiers"):
        read(path)
    [sentence] = read(path, tiers="text=two,translation=one")
    assert (sentence.text, sentence.comment("translation")) == ("pulak nemi", "Goats sleep.")


TOOLBOX = """\\_sh v3.0  400  Text

\\id Goats
\\ref g.1
\\ELANBegin 1.5
\\tx Pulak,    tèsi
\\mb pula -ek  tèsi
\\ge goat -PL  go out
\\ps n    -sfx v

\\tx nemi.
\\mb nemi
\\ge sleep
\\ft Goats go out
and sleep.
\\nt A note

\\ref g.2
\\tx Sa nemi.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_toolbox_joins_wrapped_blocks(write, ending):
    first, second = read(write("a.txt", TOOLBOX.replace("\n", ending)), "toolbox")
    glosses = ["goat-PL", "", "go out", "sleep", ""]
    assert summary(first) == ("Pulak, tèsi nemi.", glosses, "Goats go out and sleep.")
    assert list(map(first.comment, ("newdoc id", "sent_id", "begin_ms", "nt"))) == [
        "Goats",
        "g.1",
        "1500",
        "A note",
    ]
    assert summary(second) == ("Sa nemi.", [], None)


def test_toolbox_lines_up_by_bytes_where_hyphens_do_not_tell(write):
    [sentence] = read(
        write(
            "a.sfm",
            "\\tx ɔ́ɔ́ka    mi\n\\mb ɔ́ɔ́  ka  mi\n\\ge go  PST 1SG\n",
        )
    )
    assert sentence.glosses == ["go-PST", "1SG"]


def test_unusual_markers_are_listed_and_chosen(write):
    path = write("a.sfm", "\\qq pulak nemi\n\\zz Goats sleep.\n\n\\qq sa nemi\n\\zz I sleep.\n")
    with pytest.raises(InputError, match="qq, zz\\. Choose with --tiers"):
        read(path)
    assert [s.comment("translation") for s in read(path, tiers="text=\\qq,translation=zz")] == [
        "Goats sleep.",
        "I sleep.",
    ]


def test_xml_in_a_plain_file_is_named(write):
    with pytest.raises(InputError, match="--input-format flextext"):
        read(write("a.txt", FLEX))


@pytest.mark.parametrize(
    ("content", "name"), [(TOOLBOX, "toolbox"), ("\\t a\n\\l b\n\n\\t c\n\\l d\n", "sigmorphon")]
)
def test_markers_in_a_plain_file_need_no_flag(write, content, name):
    path = write("a.txt", content)
    assert read(path) == read(path, name) != read(path, "text")


def test_sigmorphon_with_and_without_glosses(write):
    content = "\\t Pulak nemi .\n\\m pula-ek nemi .\n\\g goat-PL sleep .\n\\l Goats sleep.\n\n"
    content += "\\t Sa nemi\n\\g \n\\l I sleep.\n"
    assert list(map(summary, read(write("a.txt", content), "sigmorphon"))) == [
        ("Pulak nemi .", ["goat-PL", "sleep", ""], "Goats sleep."),
        ("Sa nemi", ["", ""], "I sleep."),
    ]


@pytest.mark.parametrize(
    ("morphemes", "glosses"),
    [
        ("pula-ek\tnemi", "goat-PL\tsleep"),
        (r"pula\t-ek\tnemi", r"goat\t-PL\tsleep"),
        ("", "goat-PL sleep"),
    ],
)
def test_a_table_with_primary_text_is_cldf(write, morphemes, glosses):
    header = "ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text,Comment\n"
    [sentence] = read(
        write("a.csv", f"{header}e1,Pulak nemi.,{morphemes},{glosses},Goats sleep.,said twice\n")
    )
    assert summary(sentence) == ("Pulak nemi.", ["goat-PL", "sleep", ""], "Goats sleep.")
    assert (sentence.comment("sent_id"), sentence.comment("comment")) == ("e1", "said twice")


def test_cldf_saved_with_tabs_keeps_those_inside_its_cells(write):
    rows = 'Primary_Text\tGloss\tTranslated_Text\npulak nemi\t"goat-PL\tsleep"\tGoats sleep.\n'
    assert summary(*read(write("a.tsv", rows))) == (
        "pulak nemi",
        ["goat-PL", "sleep"],
        "Goats sleep.",
    )


def test_glosses_that_do_not_line_up_are_kept_but_not_spread_over_the_words(write, caplog):
    [sentence] = read(write("a.tsv", "text\tgloss\npulak tesi nemi\tgoat sleep\n"))
    assert sentence.comment("gloss") == "goat sleep" and not any(sentence.glosses)
    assert "do not line up" in caplog.text


def test_examples_of_several_languages_are_not_mixed(write):
    path = write("a.csv", "Language_ID,Primary_Text\naaa,pulak nemi\nbbb,ko ra\n")
    with pytest.raises(InputError, match="aaa, bbb"):
        read(path)
    assert [s.text for s in read(path, tiers="language=bbb")] == ["ko ra"]
    assert len(read(write("b.csv", "Language_ID,Primary_Text\naaa,pulak\nAAA,nemi\n"))) == 2


def tmx(*units):
    variants = (
        "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        for unit in units
    )
    body = "".join(f"<tu>{unit}</tu>" for unit in variants)
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="en"/><body>{body}</body></tmx>'


def test_tmx_joins_regions_and_drops_formatting(write):
    coded = "Sa <bpt>&lt;b&gt;</bpt><hi>ne</hi>mi<ept>&lt;/b&gt;</ept>."
    path = write("a.tmx", tmx({"fr": "Oui.", "kbx": "Eo."}, {"KBX-pg": coded, "FR-ca": "Je dors."}))
    assert list(map(summary, read(path))) == [("Eo.", [], "Oui."), ("Sa nemi.", [], "Je dors.")]


def test_tmx_between_two_large_languages_asks(write):
    path = write("a.tmx", tmx({"fr": "Oui.", "es": "Sí."}))
    with pytest.raises(InputError, match="fr, es\\. Choose with --tiers"):
        read(path)
    assert summary(read(path, tiers="text=es")[0]) == ("Sí.", [], "Oui.")


@pytest.mark.parametrize("key", ["translation", "text_en", "text[eng]", "text_es", "english"])
def test_the_kin_of_translation_in_conllu(write, key):
    comments = f"# text_ipa = pʊlak\n# translation_language = en\n# {key} = Goats\n"
    [sentence] = read(
        write("a.conllu", f"{comments}1\tpulak\t_\t_\t_\t_\t_\t_\t_\tMGloss=goat-PL\n")
    )
    assert summary(sentence) == ("pulak", ["goat-PL"], "Goats")


def test_a_column_or_a_field_of_translations(write):
    table = write("a.csv", "Sentence;Free translation\npulak nemi;Goats sleep.\n")
    lines = write("a.jsonl", json.dumps({"text": "pulak nemi", "english": "Goats sleep."}))
    assert {read(path)[0].comment("translation") for path in (table, lines)} == {"Goats sleep."}


@pytest.mark.parametrize(
    ("text", "lines", "expected"),
    [
        ("a\nb\nc\n", "A\n\nC", ["A", None, "C"]),
        ("a\nb\n\n\n", "A\r\nB\r\n", ["A", "B"]),
        ("a\n\nb\n", "A\nB\n", ["A", "B"]),
        ("a\nb\n", "\ufeffA\n\nB\n\n", ["A", "B"]),
        ("a\nb\n", "A\n\n", ["A", None]),
    ],
)
def test_parallel_lines(write, text, lines, expected):
    found = read(write("a.txt", text), translations=write("b.txt", lines))
    assert [s.comment("translation") for s in found if s.text] == expected


@pytest.mark.parametrize(("lines", "count"), [("A\nB\n", 2), ("A\nB\nC\nD\n", 4)])
def test_unequal_lines_are_refused_with_both_counts(write, lines, count):
    with pytest.raises(InputError, match=rf"b.txt has {count} lines.*a.txt has 3 sentences"):
        read(write("a.txt", "a\nb\nc\n"), translations=write("b.txt", lines))


def test_a_file_of_glosses(write):
    text = write("a.txt", "Pulak nemi.\nSa , nemi\n")
    first, second = read(text, glosses=write("g.txt", "goat|PL _\n1SG sleep\n"))
    assert (first.glosses, second.glosses) == (["goat\\pPL", "", ""], ["1SG", "", "sleep"])
    with pytest.raises(InputError, match=r"g.txt, line 2: there are 1 glosses for the 3 words"):
        read(text, glosses=write("g.txt", "goat sleep\nsleep\n"))


def test_markup_does_not_make_a_small_text_look_large(write):
    word = item("txt", "pulak") + morph("pula", "goat", "n") * 2
    phrase = f"<phrase><words><word>{word}</word></words></phrase>"
    path = write("a.flextext", '<?xml version="1.0"?>' + flextext(*[phrase] * 1000))
    assert 500 < estimated_tokens(path) < 2000


@pytest.mark.parametrize(
    ("name", "form", "sentences", "words"),
    [
        ("apalai.flextext", None, 61, 311),
        ("tuwari.flextext", None, 15, 107),
        ("apalai-two-speakers.eaf", None, 20, 90),
        ("apalai-flex-tiers.eaf", None, 20, 90),
        ("pemon.toolbox.txt", "toolbox", 2, 27),
        # 544 have a \ref, and one stands straight under the \id of its text.
        ("kakabe.toolbox.txt", "toolbox", 545, None),
        ("lezgi.txt", "sigmorphon", 88, 710),
        ("yawarana/examples.csv", None, 235, None),
        ("palula/examples.csv", "cldf", 1919, None),
        ("fulfulde.tmx", None, 500, None),
    ],
)
def test_real_files(shared, name, form, sentences, words):
    found = read(shared / "data/interlinear" / name, form)
    total = sum(len(sentence.words) for sentence in found)
    assert len(found) == sentences and words in (None, total)
    assert sum(bool(gloss) for s in found for gloss in s.glosses) >= 0.95 * total
    translated = sum(bool(sentence.comment("translation")) for sentence in found)
    assert translated == 169 if "kakabe" in name else translated >= sentences - 1
