"""Files of sentences, read as a run reads them."""

from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request


def sentences_in(path, form=None, split=None, is_strict=False, **request):
    return list(read_split(Request(path, form, **request), split, is_strict))


def captions_in(path, form=None, columns=None, **options):
    found = sentences_in(path, form, has_captions=True, names=columns or {}, **options)
    return [(sentence.image_id, sentence.text) for sentence in found]
