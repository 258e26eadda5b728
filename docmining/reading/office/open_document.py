"""OpenDocument text and slides."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from docmining.reading.markup import parse_xml
from docmining.reading.office import packages
from docmining.reading.office.structure import (
    STYLE_DEPTH,
    TITLE_LEVEL,
    Paragraph,
    opening_of,
    read_blocks,
    stated_pages,
    with_opening,
)
from docmining.reading.parsing import DISGUISE, PART_DAMAGED, Content

_SOFT_HYPHEN = re.compile(rb"\xc2\xad|&#173;|&#xAD;")
_POINTS = re.compile(r"([\d.]+)pt")


def read_open_document(data: bytes, kind: Any) -> Content:
    parts, lost = packages.text_parts(zipfile.ZipFile(io.BytesIO(data)))
    parts["content.xml"] = _SOFT_HYPHEN.sub(DISGUISE.encode(), parts["content.xml"])
    text = read_blocks(packages.packed(parts), kind).text
    root, figures = parse_xml(parts["content.xml"]), parts.get("meta.xml", b"")
    slides = root.findall("{*}body/{*}presentation/{*}page")
    styles = _styles(root, *([parse_xml(parts["styles.xml"])] if parts.get("styles.xml") else []))
    stated = stated_pages(
        packages.figure(b'page-count="', figures), packages.figure(b':character-count="', figures), text
    )
    content = Content(text, warnings=(PART_DAMAGED,) * ("content.xml" in lost), pages=len(slides) or stated)
    content = with_opening(content, opening_of(_paragraphs(slides[0] if slides else root, styles)))
    return replace(content, lines=()) if slides else content


def _attributes(*elements: etree._Element) -> dict[str, str]:
    """Without their namespaces."""
    return {key.rpartition("}")[2]: value for element in elements for key, value in element.attrib.items()}


def _styles(*roots: etree._Element) -> dict[str, dict[str, str]]:
    found = (
        _attributes(*style.iterchildren(etree.Element), style)
        for root in reversed(roots)
        for style in root.iter("{*}style", "{*}default-style")
    )
    return {style.get("name") or f"default {style.get('family')}": style for style in found}


def _paragraphs(root: etree._Element, styles: dict[str, dict[str, str]]) -> Iterator[Paragraph]:
    for element in root.iter("{*}p", "{*}h"):
        for gap in element.iter("{*}s", "{*}tab", "{*}line-break"):
            gap.text = "\n" if gap.tag.endswith("break") else " "
        names: list[str] = []
        for holder in (*([] if (element.text or "").strip() else element.findall("{*}span")[:1]), element):
            name = _attributes(holder).get("style-name")
            while name in styles and len(names) < STYLE_DEPTH:
                names.append(name)
                name = styles[name].get("parent-style-name")
        looks = {
            key: value
            for name in ("default paragraph", *reversed(names))
            for key, value in styles.get(name, {}).items()
        }
        is_title = "Title" in names or _attributes(*element.iterancestors("{*}frame")).get("class") == "title"
        size, level = _POINTS.fullmatch(looks.get("font-size", "")), _attributes(element).get("outline-level", "")
        yield Paragraph(
            "".join(element.itertext()).replace(DISGUISE, "\xad"),
            float(size[1]) if size else 0,
            TITLE_LEVEL if is_title else int(level) if level.isdigit() else None,
            looks.get("font-weight") == "bold",
            looks.get("text-align") == "center",
            *_column(element),
        )


def _column(paragraph: etree._Element) -> tuple[float, float]:
    for cell in paragraph.iterancestors("{*}table-cell"):
        before, after = (len(list(cell.itersiblings("{*}table-cell", preceding=way))) for way in (True, False))
        return before / (before + 1 + after), (before + 1) / (before + 1 + after)
    return 0, 1
