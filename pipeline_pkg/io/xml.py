"""XML, read with no entity expansion and no network."""

from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.words import squeezed
from pipeline_pkg.io.text import unpacked


def read_xml(path: Path, root: str, kind: str) -> Element:
    """Return the top element, without namespaces. A file of the right `kind` calls it `root`."""
    try:
        with unpacked(path) as stream:
            top = cast(Element, parse(stream).getroot())
    except ParseError as error:
        problem = f"this is not well-formed XML ({ErrorString(error.code)})."
        raise InputError.at(path, error.position[0], f"{problem} Export it again.") from error
    except DefusedXmlException as error:
        raise InputError(
            f"{path} declares entities, which are never expanded. Write their text out, and remove "
            "the <!ENTITY> lines."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{path} has an encoding that cannot be read. Save it as UTF-8."
        ) from error
    for element in top.iter():
        element.tag = element.tag.rpartition("}")[2]
    if top.tag != root:
        raise InputError(
            f"{path} starts with <{top.tag}>, so it is not {kind}. Correct its suffix, or give "
            "--input-format."
        )
    return top


def text_in(element: Element | None) -> str:
    return "" if element is None else squeezed("".join(element.itertext()))
