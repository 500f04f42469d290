"""`groundgram export`: a folder's treebank, for Universal Dependencies, FLEx and ELAN."""

import re
from argparse import Namespace

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.io.yaml_text import read_yaml
from pipeline_pkg.tokenise.words import NEUTRAL
from pipeline_pkg.treebank.exporting import UD, export
from pipeline_pkg.treebank.master import CORPUS
from pipeline_pkg.treebank.release import Metadata

_NAME = re.compile(r"(?:UD_)?([A-Za-z][A-Za-z_ ]*)-([A-Za-z]+)")


def main(arguments: Namespace) -> int:
    out, is_ud = arguments.out, UD in arguments.format
    if not (out / CORPUS).is_file():
        raise InputError(f"{out} has no {CORPUS}. Name the --out of a run on a text.")
    saved = read_yaml(out / SETTLED_CONFIG) if (out / SETTLED_CONFIG).is_file() else {}
    code, name = (
        arguments.language or saved.get("language", NEUTRAL),
        _NAME.fullmatch(arguments.name),
    )
    if is_ud and saved.get("heads") == "function":
        raise InputError(
            f"{out} has function heads, and UD has content heads. Give --format flextext eaf."
        )
    if is_ud and not (name and code != NEUTRAL and re.fullmatch("[a-z]{2,3}", str(code))):
        raise InputError(
            "UD names a treebank by its language's ISO 639 code, the language and a word of your "
            "own, in plain letters. Give them as in --language ckt --name Chukchi-Stories."
        )
    language, treebank = name.groups() if name else ("", "")
    details = arguments.licence, arguments.genre, arguments.contributors, arguments.contact
    about = Metadata(str(code), language.replace("_", " "), treebank, *details)
    for line in export(
        out, arguments.to or out / "export", arguments.format, about, arguments.gloss_language
    ):
        print(line)
    return 0
