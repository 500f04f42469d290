import gzip

import pandas as pd
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.grounding.frames import read_frames
from pipeline_pkg.io.grounding.ratings import read_ratings
from tests.reading import captions_in

CAPTIONS = [("1", 'A "stop" sign, in red'), ("2", "NA"), ("", "A café")]
CLEAN = 'image_id\tcaption\n1\tA "stop" sign, in red\n2\tNA\n\tA café\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("2\t", "2.0\t"),
        "My captions, 2024\n\n" + CLEAN.replace("\n", "\n\t\n"),
        CLEAN.replace("image_id\tcaption", " Image ID \tCAPTION"),
        CLEAN.replace('A "stop" sign, in red', '"A ""stop"" sign, in red"'),
        CLEAN.replace('A "stop" sign, in red', '"A ""stop""\n\nsign,\nin red"'),
        'caption\tnotes\tid\n"A ""stop"" sign,\nin red"\t"a\nb"\t1\nNA\t\t2\n"A\ncafé"\t\t\n',
        CLEAN.replace("2\t", "image_id\tcaption\n2\t"),
        'caption,notes,image_id\n"A ""stop"" sign,\nin red",,1\nNA,x,2\n,,\nA café,,\n',
        'sep=;\n"image_id";"caption"\n1;A "stop" sign, in red\n2; NA \n;A café',
    ],
)
def test_captions_read_alike_however_they_were_saved(write, text):
    assert captions_in(write("captions.txt", text), "table") == CAPTIONS


def test_gzipped_captions(write):
    assert list(captions_in(write("captions.tsv.GZ", gzip.compress(CLEAN.encode())))) == CAPTIONS


@pytest.mark.parametrize("header", ["image_id\tcaption\n", ""])
@pytest.mark.parametrize("second", ['A 12" pizza', 'A pizza of 12"'])
def test_a_lone_quote_does_not_swallow_the_next_caption(write, header, second):
    path = write("captions.tsv", f'{header}1.jpg\t"A cat\n2.jpg\t{second}\n')
    assert [text for _, text in captions_in(path)] == ['"A cat', second]


@pytest.mark.parametrize("layout", ["{0}\t{1}\n", "{0},{1}\n", "{0};{1}\r\n", "{1}\t{0}\n"])
def test_a_line_break_in_a_cell_of_a_table_without_a_header(write, layout):
    rows = [("a.jpg", '"A cat,\nasleep\non a mat"'), ("b.jpg", '"A\n""dog"""')]
    path = write("captions.csv", "".join(layout.format(*row) for row in rows))
    assert captions_in(path) == [("a.jpg", "A cat, asleep on a mat"), ("b.jpg", 'A "dog"')]


def test_a_treebank_gives_its_words_alone(write):
    rows = "# text\n1\tDogs\t_\tNOUN\t_\t_\t2\tnsubj\n2\tbark\t_\tVERB\t_\t_\t0\troot\n"
    assert captions_in(write("train.conllu", rows)) == [("", "Dogs bark")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "", "no header with the columns image_id and caption"),
        ("a.tsv", "image_id\tcaption\n\n", "has no captions"),
        ("a.tsv", "image_id\tcaption\n1\tA cat\n2 A dog\n", "line 3: the row has no caption"),
        ("a.csv", "image_id,caption\n1,A cat, asleep\n", "line 2: the row has 3 cells"),
        ("a.csv", 'image_id,caption\n1,"A cat\n2,A dog\n', "line 2: the row is not valid CSV"),
        ("a.csv", "image_id,caption,caption\n1,a,b\n", "line 1: a column name occurs twice"),
        ("a.tsv", CLEAN.encode("latin-1"), "line 4: this is not UTF-8 .* --encoding"),
        ("a.tsv", CLEAN.encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("a.tsv.gz", gzip.compress(CLEAN.encode())[:-9], "not a whole gzip file"),
        ("a.xlsx", CLEAN, "as a workbook"),
    ],
    ids=range(10),
)
def test_bad_captions_name_their_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        captions_in(write(name, content))


def test_ratings_with_decimal_commas_and_words_that_look_like_values(write):
    path = write("norms.csv", "word;conc.m\nDog;4,5\nnull;2\nNA;1\ndog;5\n")
    assert read_ratings(path) == pytest.approx({"dog": 0.95, "null": 0.4, "na": 0.2})


def test_ratings_from_a_workbook(tmp_path):
    rows = [["Norms", None], ["Word", "Conc.M"], ["null", 2], [None, None], [True, 1.5]]
    pd.DataFrame(rows).to_excel(tmp_path / "norms.xlsx", header=False, index=False)
    assert read_ratings(tmp_path / "norms.xlsx") == pytest.approx({"null": 0.4, "true": 0.3})


@pytest.mark.parametrize("rating", ["0.9", "450", "high", "nan", ""])
def test_a_rating_off_the_scale_is_refused(write, rating):
    with pytest.raises(InputError, match="line 2: expected a word and a rating from 1 to 5"):
        read_ratings(write("norms.tsv", f"Word\tConc.M\ndog\t{rating}\n"))


def test_frames(write):
    rows = "1\tEating_agent_girl eating_food_ice_cream\n2\t\n3\n"
    frames = read_frames(write("frames.tsv", "image_id\tframe\n" + rows))
    assert frames == {"1": ("eating", [("agent", "girl"), ("food", "ice_cream")])}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1\teating girl", "line 2: 'eating' is not a frame item"),
        ("1\ta_b_c d_e_f", "line 2: the frame has several verbs"),
        ("1\ta_b_c\n1\td_e_f", "line 3: image 1 already has another frame"),
        ('1\t"a_b_c\n2\td_e_f', "line 2: '\"a_b_c' is not a frame item"),
        ('1\t"a_b_c\na_d_e"\n2\tf', "line 4: 'f' is not a frame item"),
        ("\ta_b_c", "line 2: the frame has no image id"),
    ],
)
def test_bad_frames_name_their_line(write, rows, message):
    with pytest.raises(InputError, match=message):
        read_frames(write("frames.tsv", "image_id\tframe\n" + rows))


def test_a_long_caption_is_kept(write):
    [(_, text)] = captions_in(write("a.tsv", "image_id\tcaption\n1\t" + "a " * 6000))
    assert len(text.split()) == 6000
