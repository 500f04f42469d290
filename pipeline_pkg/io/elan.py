"""An ELAN file's tiers, and which annotation stands under which."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.xml import read_xml, text_in

KIND = "an ELAN file"


@dataclass(eq=False)
class Tier:
    name: str
    kind: str  # its linguistic type
    speaker: str
    is_divided: bool  # whether it may have several annotations under one of its parent's
    parent: "Tier | None" = None
    annotations: list["Annotation"] = field(default_factory=list)

    @property
    def lineage(self) -> list["Tier"]:
        """Itself, its parent and so on to the top."""
        found = [self]
        while found[-1].parent and found[-1].parent not in found:
            found.append(found[-1].parent)
        return found


@dataclass(eq=False)
class Annotation:
    tier: Tier
    value: str
    begin: int | None = None  # in milliseconds
    end: int | None = None
    parent: "Annotation | None" = None
    children: dict[Tier, list["Annotation"]] = field(default_factory=lambda: defaultdict(list))

    @property
    def lineage(self) -> Iterator["Annotation"]:
        found: Annotation | None = self
        for _ in self.tier.lineage:
            if found:
                yield found
                found = found.parent

    def on(self, tier: Tier | None) -> list["Annotation"]:
        """Return a tier's annotations that go with it, through their nearest common ancestor."""
        path = tier.lineage if tier else []
        top = next((above for above in self.lineage if above.tier in path), None)
        found = [top] if top else []
        for below in reversed(path[: path.index(top.tier)] if top else []):
            found = [child for above in found for child in above.children[below]]
        return found


def read_tiers(path: Path) -> list[Tier]:
    document = read_xml(path, "ANNOTATION_DOCUMENT", KIND)
    constraints = {
        t.get("LINGUISTIC_TYPE_ID"): t.get("CONSTRAINTS") for t in document.iter("LINGUISTIC_TYPE")
    }
    slots = ((s.get("TIME_SLOT_ID"), s.get("TIME_VALUE", "")) for s in document.iter("TIME_SLOT"))
    times = {name: int(value) for name, value in slots if value.isdecimal() and len(value) < 19}
    elements = {element.get("TIER_ID", ""): element for element in document.iter("TIER")}
    tiers, named, links = {}, dict[str | None, Annotation](), []
    for name, element in elements.items():
        kind = element.get("LINGUISTIC_TYPE_REF", "")
        is_divided = constraints.get(kind) not in (None, "Symbolic_Association")
        tiers[name] = tier = Tier(name, kind, element.get("PARTICIPANT", "").strip(), is_divided)
        for item in _in_order(element.findall("ANNOTATION/*")):
            begin, end = (times.get(item.get(f"TIME_SLOT_REF{side}")) for side in (1, 2))
            annotation = Annotation(tier, text_in(item.find("ANNOTATION_VALUE")), begin, end)
            tier.annotations.append(named.setdefault(item.get("ANNOTATION_ID"), annotation))
            links += [(annotation, item.get("ANNOTATION_REF"))] * ("ANNOTATION_REF" in item.attrib)
    for name, element in elements.items():
        tiers[name].parent = tiers.get(element.get("PARENT_REF", ""))
    for annotation, above in links:
        if above not in named:
            raise InputError(
                f"{path}: an annotation of the tier {annotation.tier.name} refers to {above}, "
                "which is not there. Open the file in ELAN, and save it again."
            )
        _adopt(named[above], annotation)
    for tier in tiers.values():
        if tier.parent:
            adopt_by_time(tier.parent, tier)
    return list(tiers.values())


def adopt_by_time(parent: Tier, tier: Tier) -> None:
    """Put each time-aligned annotation under the one that it lies in, or that it mostly does."""
    spans = sorted(
        ((*span, found) for found in parent.annotations if (span := span_of(found))),
        key=lambda row: row[:2],
    )
    starts, placed, last = [row[0] for row in spans], [], None
    for annotation in (found for found in tier.annotations if not found.parent):
        known = [time for time in (annotation.begin, annotation.end) if time is not None]
        # A word between two others may have no time of its own.
        if annotation.begin is not None:
            last = sum(known) / len(known)
        placed += [] if last is None else [(last, annotation)]
    for time, annotation in sorted(placed, key=lambda pair: pair[0]):
        if (at := bisect_right(starts, time) - 1) >= 0 and time <= spans[at][1]:
            _adopt(spans[at][2], annotation)


def span_of(annotation: Annotation) -> tuple[int, int] | None:
    times = ((found.begin, found.end) for found in annotation.lineage)
    return next(
        ((begin, end) for begin, end in times if begin is not None and end is not None), None
    )


def _adopt(parent: Annotation, child: Annotation) -> None:
    child.parent = parent
    parent.children[child.tier].append(child)


def _in_order(items: list[Element]) -> list[Element]:
    """Follow PREVIOUS_ANNOTATION. Whatever a broken chain leaves out comes last."""
    following = {item.get("PREVIOUS_ANNOTATION"): item for item in items}
    found: dict[Element, None] = {}
    for first in [*(item for item in items if not item.get("PREVIOUS_ANNOTATION")), *items]:
        item: Element | None = first
        while item is not None and item not in found:
            found[item] = None
            item = following.get(item.get("ANNOTATION_ID", ""))
    return list(found)
