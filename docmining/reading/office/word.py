"""Word's .docx."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import islice

import office_oxide

from docmining.errors import UnreadableError
from docmining.reading import formats
from docmining.reading.containers import zips
from docmining.reading.items import suffix_of
from docmining.reading.office import packages
from docmining.reading.office.prominence import OPENING_PARAGRAPHS, TITLE_LEVEL, Paragraph, prominent, stated_pages
from docmining.reading.parsing import PART_DAMAGED, Content, Options

STYLE_BYTES = 1 << 17  # the styles that are in use come first, and hundreds of table styles may follow

# In TCVN3 the soft hyphen is the letter ư, but the parser drops Word's element for it.
_SOFT_HYPHEN = re.compile(rb"<w:softHyphen\s*/>")
_SOFT_HYPHEN_TEXT = b"<w:t>&#173;</w:t>"
# The parser runs the paragraphs of a table's cell together, so their ends pass through it as a mark.
_PARAGRAPH_MARK = "\u2e1b"
_BETWEEN_PARAGRAPHS = re.compile(rb"</w:p>(?=\s*<w:p[ >/])")
# A chunk is a whole file that Word merges in on opening. Its id passes through the parser between two marks.
_CHUNK = re.compile(rb'<w:altChunk\b[^>]*?:id="([^"<]*)"[^>]*?(?:/>|>.*?</w:altChunk>)', re.DOTALL)
_CHUNK_PLACE = re.compile("\u2e1c(.*?)\u2e1c")
# These hold no text, yet take ten times as long to parse.
_TEXTLESS = re.compile(r"word/(styles\w*|theme/\w+|fontTable|(web)?[sS]ettings)\.xml|customXml/.*\.xml")
_LINKS = "word/_rels/document.xml.rels"
_TARGET = re.compile(rb'Target="([^"]*)"')
_TEXT_PART = re.compile(r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml")

_PARAGRAPH_START = re.compile(rb"<w:p[ >]")
_RUN_TEXT = re.compile(rb"<w:t(?: [^>]*)?>([^<]*)|<w:(br|tab)/>")
_STYLE_USED = re.compile(rb'<w:pStyle w:val="([^"]*)"')
_STYLE_NAME = re.compile(rb'(?i)<w:name w:val="(?:(title)|heading ?(\d))"')
_BASED_ON = re.compile(rb'<w:basedOn w:val="([^"]*)"')
_SIZE = re.compile(rb'<w:sz w:val="(\d+)"')
_BOLD = re.compile(rb'<w:b(?: w:val="(\w+)")? ?/>')
_ALIGNMENT = re.compile(rb'<w:jc w:val="(\w+)"')
_RUN_START = re.compile(rb"<w:r[ >]")
_SOME_TEXT = re.compile(rb"<w:t(?: [^>]*)?>\s*[^<\s]")


def read_docx(data: bytes, options: Options) -> Content:
    package = zipfile.ZipFile(io.BytesIO(data))
    parts, lost = packages.text_parts(package, _TEXTLESS)
    parts = {name: _marked(part) for name, part in parts.items()}
    body = parts.get("word/document.xml", b"")
    linked = (f"word/{name.decode(errors='replace')}" for name in _TARGET.findall(parts.get(_LINKS, b"")))
    lost += [name for name in linked if name not in parts]
    is_damaged = any(map(_TEXT_PART.fullmatch, lost))
    try:
        with office_oxide.Document.from_bytes(packages.packed(parts), "docx") as document:
            text = packages.plain_text(document)
    except Exception:
        if not body:
            raise
        from docmining.reading.office.flat_xml import word_text

        text = "\n".join(word_text(parts[name]) for name in sorted(parts) if _TEXT_PART.fullmatch(name))
    text = re.sub(f"{_PARAGRAPH_MARK}[ \n]?", "\n", text)
    warnings = [PART_DAMAGED] * is_damaged
    styles = _Styles(zips.start_of(package, "word/styles.xml", STYLE_BYTES))
    opening = list(islice(_paragraphs(body, styles), OPENING_PARAGRAPHS))

    def chunk_text(place: re.Match[str]) -> str:
        chunk = _read_chunk(package, place[1], options)
        warnings.extend(chunk.warnings)
        return chunk.text

    text = _CHUNK_PLACE.sub(chunk_text, text)
    figures = parts.get("docProps/app.xml", b"")
    return Content(
        text,
        next((one.text for one in opening if one.level == TITLE_LEVEL and one.text.strip()), None),
        tuple({warning.code: warning for warning in warnings}.values()),
        stated_pages(packages.figure(b"Pages>", figures), packages.figure(b"Characters>", figures), text),
        prominent(opening),
    )


def _marked(part: bytes) -> bytes:
    if b"<w:altChunk" in part:
        part = _CHUNK.sub("<w:p><w:r><w:t>\u2e1c\\1\u2e1c</w:t></w:r></w:p>".encode(), part)
    if b"<w:tc>" in part:
        part = _BETWEEN_PARAGRAPHS.sub(f"<w:r><w:t>{_PARAGRAPH_MARK}</w:t></w:r></w:p>".encode(), part)
    part = part.replace(b"<w:ptab ", b"<w:tab/><w:ptab ")  # the parser joins the words around a header's kind of tab
    return _SOFT_HYPHEN.sub(_SOFT_HYPHEN_TEXT, part)


def _read_chunk(package: zipfile.ZipFile, link: str, options: Options) -> Content:
    from docmining.reading.loose_xml import parse_xml

    links = parse_xml(packages.part(package, _LINKS))
    target = "".join(links.xpath("*[@Id=$link]/@Target", link=link)[:1])
    name = posixpath.normpath(posixpath.join("/word", target)).lstrip("/")
    try:
        if data := packages.part(package, name):
            return formats.parse(suffix_of(name), data, replace(options, whole_pages=True))
    except UnreadableError as error:
        if error.message.code == "page_without_text":
            return Content("")
    return Content("", warnings=(PART_DAMAGED,))


class _Styles:
    """Searched as bytes, which takes a fraction of the time that parsing them would."""

    def __init__(self, part: bytes) -> None:
        self._part = part
        self._found: dict[bytes, bytes] = {}
        defaults = part[: max(part.find(b"</w:docDefaults>"), 0)]
        self.usual = self._definition(b'w:type="paragraph" w:default="1"') + defaults

    def looks(self, style: bytes) -> bytes:
        """Its definition, followed by those that it is based on. A style that has none is known by its id."""
        if style not in self._found:
            self._found[style] = own = self._definition(b'w:styleId="%b"' % style) or b'<w:name w:val="%b"' % style
            if base := _BASED_ON.search(own):
                self._found[style] += self.looks(base[1])
        return self._found[style]

    def _definition(self, mark: bytes) -> bytes:
        start = self._part.find(mark)
        return self._part[start : self._part.find(b"</w:style>", start)] if start >= 0 else b""


def _paragraphs(body: bytes, styles: _Styles) -> Iterator[Paragraph]:
    end = 0
    while (start := _PARAGRAPH_START.search(body, end)) and (end := body.find(b"</w:p>", start.end())) >= 0:
        if not (first := _SOME_TEXT.search(markup := body[start.start() : end])):
            continue
        first_run = _RUN_START.split(markup[: first.start()].rpartition(b"</w:r>")[2], 1)[-1]
        text = b"".join(b"\n" if gap == b"br" else b" " if gap else words for words, gap in _RUN_TEXT.findall(markup))
        used = _STYLE_USED.search(markup)
        style = (styles.looks(used[1]) if used else b"") + styles.usual
        name = _STYLE_NAME.search(style)
        size, bold = (pattern.search(first_run + style) for pattern in (_SIZE, _BOLD))
        alignment = _ALIGNMENT.search(markup) or _ALIGNMENT.search(style)
        is_mixed = bold is not None and 0 < len(_BOLD.findall(markup)) < markup.count(b"</w:t>") / 2
        if not _CHUNK_PLACE.search(shown := unescape(text.decode("utf-8", "replace")).replace(_PARAGRAPH_MARK, "")):
            yield Paragraph(
                shown,
                int(size[1]) / 2 if size else 0,
                (TITLE_LEVEL if name[1] else int(name[2])) if name else None,
                bold is not None and bold[1] not in (b"0", b"false") and not is_mixed,
                alignment is not None and alignment[1] == b"center",
            )
