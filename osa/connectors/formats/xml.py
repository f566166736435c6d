"""Reads plain XML: repeated elements are events, and their attributes and children are fields."""

from collections import Counter
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from osa.connectors.formats.raw import Raw, Wanted, numbered
from osa.connectors.formats.records import Record, columns_of
from osa.connectors.limits import MAX_DEPTH
from osa.engine.problems import Problem
from osa.engine.schema import FieldType


def read_xml(data: bytes | str, wanted: Wanted) -> Raw:
    try:
        root = fromstring(data.lstrip())
    except DefusedXmlException:
        raise Problem("XML that declares entities is not read. Write their values out in full.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise Problem(f"This is not valid XML: {error}.") from None
    events = _events(root, wanted)
    columns = {
        # XML has only text, so it says nothing of what that text holds.
        name: replace(column, native=None) if column.native is FieldType.TEXT else column
        for name, column in columns_of([_record(event, 1) for event in events], wanted).items()
    }

    def texts(rows: list[int]) -> list[str]:
        return [tostring(events[row], encoding="unicode").strip() for row in rows]

    return Raw(columns, range(1, len(events) + 1), texts, counted_in="event")


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _events(root: Element, wanted: Wanted) -> list[Element]:
    """Goes down through elements that only wrap others, to the first that is an event or holds a row of them."""
    known = {name.casefold().partition(".")[0] for name in [*wanted.shape.names, wanted.time_field or ""]}

    def known_in(element: Element) -> int:
        return len(known & {_name(name).casefold() for name in [*element.attrib, *(child.tag for child in element)]})

    element = root
    while len(element):
        tag, count = Counter(child.tag for child in element).most_common(1)[0]
        repeated = [child for child in element if child.tag == tag]
        if known_in(element) or known_in(repeated[0]):
            wraps = known_in(repeated[0]) > known_in(element)
        else:
            plural = count > 1 and _name(element.tag).startswith(_name(tag))
            wraps = (count == len(element) or plural) and any(len(child) or child.attrib for child in repeated)
        if not wraps:
            return [element]
        if count > 1:
            return repeated
        element = repeated[0]
    return [element] if element.attrib or (element.text or "").strip() else []


def _record(element: Element, depth: int) -> Record:
    if depth > MAX_DEPTH:
        raise Problem(f"The XML is nested more than {MAX_DEPTH} deep, which is the limit.", code="limit")
    children: dict[str, list[Any]] = {}
    for child in element:
        value = _record(child, depth + 1) if len(child) or child.attrib else (child.text or "").strip() or None
        children.setdefault(_name(child.tag), []).append(value)
    record: Record = {_name(name): value or None for name, value in element.attrib.items()}
    if text := "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
        children.setdefault("value", []).append(text)
    for name, values in children.items():
        record[numbered(name, record.__contains__) if name in record else name] = values if values[1:] else values[0]
    return record
