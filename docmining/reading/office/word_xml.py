"""Word's XML, zipped as a .docx or kept as one file.

It is searched as bytes for the few tags that hold or part text. That takes a tenth of the time that parsing it would,
and a stray character or a cut costs nothing but itself.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from docmining.errors import UnreadableError
from docmining.reading import formats
from docmining.reading.containers import zips
from docmining.reading.items import suffix_of
from docmining.reading.office import packages
from docmining.reading.office.structure import (
    STYLE_DEPTH,
    TITLE_LEVEL,
    Paragraph,
    in_columns,
    opening_of,
    stated_pages,
    with_opening,
)
from docmining.reading.parsing import CUT_OFF, PART_DAMAGED, Content, Options

STYLE_BYTES = 1 << 17  # the styles that are in use come first, and hundreds of table styles may follow
END_BYTES = 4096  # room for the blanks or zeros that may pad a part

_CELL_START, _CELL_END, _ROW_END = "\1", "\2", "\3"  # XML can hold none of these
_SPELT = {
    b"/w:p>": b"\n",
    b"w:p/>": b"\n",
    b"w:br": b"\n",
    b"w:cr": b"\n",
    b"w:txbxContent": b"\n",
    b"w:tab/>": b"\t",
    b"w:tab />": b"\t",
    b"w:ptab": b"\t",
    b"w:softHyphen": "\xad".encode(),  # in TCVN3 it is the letter ư
    b"w:noBreakHyphen": b"-",
    b"w:sym ": b" ",
    b"w:tc>": _CELL_START.encode(),
    b"/w:tc>": _CELL_END.encode(),
    b"/w:tr>": _ROW_END.encode(),
    b"": b"",
}
_TEXT_OR_BREAK = re.compile(
    rb"<(?:[wm]:t(?: [^>]*+)?(?<!/)>([^<]*+(?:<(?![/\w])[^<]*+)*+)"  # a template may leave a bare < in the text
    # The keys of _SPELT. Grouping them by their start halves the time.
    rb"|(/w:(?:p|tc|tr)>|w:(?:p/>|br|cr|txbxContent|tab ?/>|ptab|softHyphen|noBreakHyphen|sym |tc>)))"
)
# Text that was deleted or moved away, and the copy of a text box that is kept for older programs.
_UNSHOWN = (b"w:del", b"w:moveFrom", b"mc:Fallback")
_CDATA = re.compile(rb"(?s)<!\[CDATA\[(.*?)\]\]>")
_CHUNK = re.compile(rb'<w:altChunk\b[^>]*?:id="([^"<]*)"')  # a whole file that Word merges in on opening
_WORD_PREFIX = re.compile(rb'xmlns(?::(\w+))?=["\'][^"\']*/wordprocessingml/(?:2006/)?main')
_ROOT = re.compile(rb"<([\w:]+)[^>]*+>")

_BODY = re.compile(r"word/document\d*\.xml")
_OTHER_TEXT = re.compile(r"word/(header|footnotes|endnotes|comments|footer)\d*\.xml")

_STRUCTURE = re.compile(rb"<(w:p[ >]|/w:p>|w:tr[ >]|/w:tc>|/w:tr>|/w:body>)")
_SOME_TEXT = re.compile(rb"<w:t(?: [^>]*)?>\s*[^<\s]")
_STYLE_USED = re.compile(rb'<w:pStyle w:val="([^"]*)"')
_STYLE_NAME = re.compile(rb'(?i)<w:name w:val="(?:(title)|heading ?(\d))"')
_BASED_ON = re.compile(rb'<w:basedOn w:val="([^"]*)"')
_SIZE = re.compile(rb'<w:sz w:val="(\d+)"')
_BOLD = re.compile(rb'<w:b(?: w:val="(\w+)")? ?/>')
_ALIGNMENT = re.compile(rb'<w:jc w:val="(\w+)"')
_RUN_START = re.compile(rb"<w:r[ >]")


def read_docx(data: bytes, options: Options) -> Content:
    package = zipfile.ZipFile(io.BytesIO(data))
    names = {name.replace("\\", "/"): name for name in package.namelist()}
    main = min(filter(_BODY.fullmatch, names))
    others = sorted(filter(_OTHER_TEXT.fullmatch, names))
    parts = {name: _as_shown(packages.part(package, names[name])) for name in (main, *others)}
    links = packages.links(package, main)
    needed = {name for name in links.values() if _OTHER_TEXT.fullmatch(name) or name.startswith("word/media/")}
    warnings = [PART_DAMAGED] if needed - names.keys() or not all(map(_is_whole, parts.values())) else []
    if not parts[main]:
        raise UnreadableError("damaged")

    pieces = _CHUNK.split(parts[main]) if b"<w:altChunk" in parts[main] else [parts[main]]  # ids at the odd places
    body = [_text(pieces[0])]
    for id, following in zip(pieces[1::2], pieces[2::2], strict=True):
        chunk = _read_chunk(package, links.get(id, ""), options)
        body += chunk.text, _text(following)
        warnings += chunk.warnings
    heads = dict.fromkeys(_text(parts[name]) for name in others if "header" in name)
    rest = dict.fromkeys(_text(parts[name]) for name in others if "header" not in name)
    text = "\n".join(filter(None, (*heads, *body, *rest)))

    styles = _Styles(zips.start_of(package, "word/styles.xml", STYLE_BYTES))
    opening = opening_of(_paragraphs(parts[main], styles))
    figures = packages.part(package, "docProps/app.xml")
    content = Content(
        text,
        next((one.text for one in opening if one.level == TITLE_LEVEL), None),
        tuple({warning.code: warning for warning in warnings}.values()),
        stated_pages(packages.figure(b"Pages>", figures), packages.figure(b"Characters>", figures), text),
    )
    content = with_opening(content, opening)
    return content if len(pieces) == 1 else replace(content, lines=())  # a merged file may hold the opening


def read_word_xml(data: bytes, options: Options) -> Content:
    """Word's "XML Document", in the form of 2003 or of 2007, which many programs export under the name .doc."""
    xml = _as_shown(data)
    content = Content(_text(xml), warnings=() if _is_whole(xml) else (CUT_OFF,))
    return with_opening(content, opening_of(_paragraphs(xml, _Styles(xml[xml.find(b"<w:styles") :]))))


def _as_shown(xml: bytes) -> bytes:
    """In UTF-8, with Word's usual prefix, and without what Word does not show."""
    if b"\0" in xml[:4]:
        xml = xml.decode("utf-16", "ignore").encode()
    if b"xmlns:w=" not in xml and (declared := _WORD_PREFIX.search(xml)):
        prefix = declared[1] + b":" if declared[1] else b""
        xml = re.sub(rb"(</?| (?=\w+:))%b(?=\w+[\s/>=])" % prefix, rb"\1w:", xml)
    if b"<![CDATA[" in xml:
        xml = _CDATA.sub(lambda found: found[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;"), xml)
    for tag in _UNSHOWN:
        if b"/" + tag in xml:
            xml = re.sub(rb"(?s)<%b(?: [^>]*)?(?<!/)>.*?</%b>" % (tag, tag), b"", xml)
    return xml


def _is_whole(xml: bytes) -> bool:
    """Whether its first element is closed at its end."""
    root = _ROOT.search(xml)
    end = xml[-END_BYTES:].rstrip(b"\0\t\r\n ")
    return root is not None and (root[0].endswith(b"/>") or end.endswith(b"</%b>" % root[1]))


def _text(xml: bytes) -> str:
    found = b"".join([words or _SPELT[tag] for words, tag in _TEXT_OR_BREAK.findall(xml)])
    text = found.decode("utf-8", "ignore")
    if _CELL_START in text:
        text = text.replace(f"\n{_CELL_END}", _CELL_END).replace(_CELL_END + _ROW_END, "\n")
        text = text.replace(_CELL_END, "\t").replace(_ROW_END, "\n").replace(_CELL_START, "")
    return (unescape(text) if "&" in text else text).strip("\n")


def _read_chunk(package: zipfile.ZipFile, name: str, options: Options) -> Content:
    try:
        if data := packages.part(package, name):
            return formats.parse(suffix_of(name), data, replace(options, whole_pages=True))
    except UnreadableError as error:
        if error.message.code == "page_without_text":
            return Content("")
    return Content("", warnings=(PART_DAMAGED,))


class _Settings(NamedTuple):
    level: int | None
    size: re.Match[bytes] | None
    bold: re.Match[bytes] | None
    alignment: re.Match[bytes] | None


class _Styles:
    def __init__(self, xml: bytes) -> None:
        self._xml = xml
        self._usual = self._definition(b'w:type="paragraph" w:default="1"') + xml[: xml.find(b"</w:docDefaults>") + 1]
        self._found: dict[bytes, _Settings] = {}

    def settings(self, style: bytes) -> _Settings:
        if style not in self._found:
            looks = self._looks(style, STYLE_DEPTH) + self._usual
            name = _STYLE_NAME.search(looks)
            level = (TITLE_LEVEL if name[1] else int(name[2])) if name else None
            self._found[style] = _Settings(level, _SIZE.search(looks), _BOLD.search(looks), _ALIGNMENT.search(looks))
        return self._found[style]

    def _looks(self, style: bytes, depth: int) -> bytes:
        """Its definition, followed by those that it is based on. A style that has none is known by its id."""
        own = (style and self._definition(b'w:styleId="%b"' % style)) or b'<w:name w:val="%b"' % style
        base = _BASED_ON.search(own)
        return own + self._looks(base[1], depth - 1) if base and depth else own

    def _definition(self, mark: bytes) -> bytes:
        start = self._xml.find(mark)
        return self._xml[start : self._xml.find(b"</w:style>", start)] if start >= 0 else b""


def _paragraphs(xml: bytes, styles: _Styles) -> Iterator[Paragraph]:
    """A text box puts paragraphs inside a paragraph, which then comes in two parts."""
    rows: list[list[list[Paragraph]]] = []  # those that are open, each as its cells so far
    outer: list[bytes] = []  # the settings of the paragraphs around this one
    settings, done = b"", 0
    for tag in _STRUCTURE.finditer(xml):
        markup, settings, done = settings + xml[done : tag.start()], b"", tag.end()
        found = [_paragraph(markup, first.start(), styles)] if (first := _SOME_TEXT.search(markup)) else []
        if tag[1].startswith(b"w:p"):
            outer.append(markup[: markup.find(b"</w:pPr>") + 1])
        elif outer and tag[1] == b"/w:p>":
            settings = outer.pop()
        elif tag[1].startswith(b"w:tr"):
            rows.append([[]])
        elif rows and tag[1] == b"/w:tc>":
            rows[-1].append([])
        elif rows and tag[1] == b"/w:tr>":
            found = list(in_columns(rows.pop()[:-1]))
        if rows:
            rows[-1][-1] += found
        else:
            yield from found


def _paragraph(markup: bytes, first_text: int, styles: _Styles) -> Paragraph:
    first_run = _RUN_START.split(markup[:first_text].rpartition(b"</w:r>")[2], 1)[-1]
    used = _STYLE_USED.search(markup)
    level, style_size, style_bold, style_alignment = styles.settings(used[1] if used else b"")
    size, bold = _SIZE.search(first_run) or style_size, _BOLD.search(first_run) or style_bold
    alignment = _ALIGNMENT.search(markup) or style_alignment
    is_mixed = bold is not None and 0 < len(_BOLD.findall(markup)) < markup.count(b"</w:t>") / 2
    return Paragraph(
        _text(markup),
        int(size[1]) / 2 if size else 0,
        level,
        bold is not None and bold[1] not in (b"0", b"false") and not is_mixed,
        alignment is not None and alignment[1] == b"center",
    )
