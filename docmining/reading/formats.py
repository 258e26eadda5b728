"""One item becomes a Document or a Skipped: tell its format, call its parser, repair its text."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple, ParamSpec, TypeVar

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import reachable
from docmining.language.garbled import is_garbled, is_in_unknown_font
from docmining.language.legacy_fonts import Fonts, fonts_around, repair
from docmining.papers.opening import with_papers
from docmining.parallel import Failure
from docmining.reading import own_outputs
from docmining.reading.items import Download, File, Item, Text, skipped
from docmining.reading.parsing import CUT_OFF, DEFAULT_OPTIONS, Content, Options, Parser
from docmining.reading.plain_text import read_misnamed_text, read_plain
from docmining.values.documents import DATE_FIELD, SITE_FIELD, Document, Skipped
from docmining.values.records import Line

Given = ParamSpec("Given")
Outcome = TypeVar("Outcome")

FONT_SAMPLE = 3000  # characters
_BETWEEN_LINES = "\n\t|\t\n"  # a line may have tabs and breaks of its own

PLAIN = frozenset({".txt", ".text", ".md", ".markdown", ".csv", ".tsv", ".jsonl"})
PAGES = frozenset({".html", ".htm", ".xhtml", ".mht", ".mhtml"})
SPREADSHEETS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
OFFICE = frozenset(
    {".doc", ".docx", ".docm", ".dot", ".dotx", ".rtf", ".odt", ".ppt", ".pps", ".pptx", ".pptm", ".ppsx", ".odp"}
)
PICTURES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif"})
MAIL = frozenset({".eml", ".msg", ".mbox"})
ARCHIVES = frozenset({".zip", ".rar", ".7z"})
KNOWN = MAIL | PLAIN | PAGES | SPREADSHEETS | OFFICE | PICTURES | {".pdf"}
_MAYBE = (".json", ".xml")  # read only if their content is of a known kind

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
BINARY_SIGNATURES = (ZIP_SIGNATURE, OLE_SIGNATURE, b"%PDF-")
_PICTURE_START = re.compile(rb"(?s)\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0{4}")
_RTF_START = re.compile(rb"(\xef\xbb\xbf)?\s*\{\\rtf")
EXCEL_XML = re.compile(rb"<(\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_WORD_XML = re.compile(rb'<w:wordDocument\s|progid="Word.Document"')
_PAGE_START = re.compile(
    r"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|style|table|div|span|font|center|p|h\d)"
)

_ONLY_LINKS = re.compile(r"\s*+(?:#.*+\s*+)*+https?://\S++\s*+(?:(?:https?://\S++|#.*+)\s*+)*+")
_CELL_MARKUP = re.compile(r"(?i)<(p|div|span|h\d|ul|table|figure|article|section)[\s>]")
_LETTER = re.compile(r"[^\W_]")
_repair_cell = lru_cache(512)(repair)  # branches, marks and dates repeat down a column


class Scan(NamedTuple):
    """A file with pages that must be recognised before it becomes a Document."""

    file: File
    content: Content
    checksum: str


class Identity(NamedTuple):
    """Files that are equal in this have the same content."""

    size: int
    checksum: str
    suffix: str


Parsed = dict[Identity, Content]


def is_worth_opening(suffix: str) -> bool:
    """A name such as "Báo cáo 3.2019" has no real suffix, so only its content can tell."""
    return suffix in KNOWN or suffix in _MAYBE or not re.fullmatch(r"\.(?=\d?[a-z])[a-z0-9]{1,8}", suffix)


def effort(suffix: str) -> int:
    """What parsing such a file costs beyond its size, in bytes of plain text that would take as long."""
    return 0 if suffix in PLAIN else 400_000 if suffix in PAGES or suffix == ".pdf" else 40_000


def time_limit(size: int) -> int:
    return limits.READING_SECONDS + limits.READING_SECONDS_PER_MB * size // limits.MB


def has_native_format(data: bytes) -> bool:
    """Whether the content, whatever its name, is for a parser that could crash."""
    return data.startswith(BINARY_SIGNATURES) or bool(_RTF_START.match(data) or _PICTURE_START.match(data))


def is_small_saved_page(file: File) -> bool:
    return file.suffix in PAGES and file.named and file.path is not None and file.size <= limits.MB


def read_item(
    item: Item, options: Options = DEFAULT_OPTIONS, parsed: Parsed | None = None
) -> Document | Skipped | Scan:
    """A file that is among `parsed` is not parsed again, and a new one is added to them."""
    try:
        if isinstance(item, File):
            return _read_file(item, options, {} if parsed is None else parsed)
        return _read_text(item) if isinstance(item, Text) else item
    except UnreadableError as error:
        return skipped(item, error.message)


def with_content(item: Item) -> Item:
    try:
        return item._replace(data=load(item)) if isinstance(item, File) else item
    except UnreadableError as error:
        return skipped(item, error.message)


def load(file: File) -> bytes:
    if file.path is None or file.data is not None:
        return file.data or b""
    try:
        # Half the cost of open(), which counts when there are many thousands of small files.
        handle = os.open(reachable(file.path), os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            data = os.read(handle, file.size + 1)
            while (
                len(data) != file.size and len(data) <= limits.FILE_BYTES and (more := os.read(handle, 16 * limits.MB))
            ):
                data += more
            return data
        finally:
            os.close(handle)
    except OSError as error:
        raise cannot_open(error) from error


def cannot_open(error: OSError) -> UnreadableError:
    return UnreadableError("cannot_open", cause=os.strerror(error.errno) if error.errno else str(error))


def stopped(failure: Failure, seconds: int) -> UnreadableError:
    """The reason to give for a file whose worker died or ran out of time."""
    return UnreadableError("reader_hung", seconds=seconds) if failure.hung else UnreadableError("reader_crashed")


def guarded(parser: Callable[Given, Outcome], *args: Given.args, **kwargs: Given.kwargs) -> Outcome:
    """Run a parser. Whatever it raises, the cause is the file."""
    try:
        return parser(*args, **kwargs)
    except (UnreadableError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError as error:
        raise UnreadableError("too_big_for_memory") from error
    except BaseException as error:  # a panic in a Rust library is not an Exception
        is_locked = re.search("password|encrypted", f"{type(error).__name__} {error}", re.IGNORECASE)
        raise UnreadableError("password" if is_locked else "damaged") from error


def parse(suffix: str, data: bytes, options: Options) -> Content:
    """A file's content, whose text is not yet repaired."""
    if suffix in OFFICE or suffix in SPREADSHEETS:  # if it is HTML, a program exported it, with no menus to drop
        options = replace(options, whole_pages=True)
    content = guarded(_parser(suffix, data), data, options)
    return replace(content, lines=_repaired(content.lines)) if content.lines else content


def _repaired(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """All at once, since a line by itself may be too short to prove an old font."""
    texts = repair(_BETWEEN_LINES.join(line.text for line in lines)).split(_BETWEEN_LINES)
    return tuple(line._replace(text=text.strip()) for line, text in zip(lines, texts, strict=False) if text.strip())


def _read_file(file: File, options: Options, parsed: Parsed) -> Document | Scan:
    data = load(file)
    if not data:
        raise UnreadableError("empty")
    if not file.named and own_outputs.is_marked(file.suffix, data):
        raise UnreadableError("own_output")
    identity = Identity(len(data), hashlib.sha256(data).hexdigest(), file.suffix)
    content = parsed.get(identity) or parse(file.suffix, data, options)
    if file.suffix not in PLAIN:  # plain text is quicker to read again than to pass between processes
        parsed[identity] = content
    if content.scanned_pages:
        return Scan(file, content, identity.checksum)
    if options.start_is_enough and not content.lines:  # its record is then read with its heading, in one pass
        return _document(file, content, identity.checksum)
    return as_document(file, content, identity.checksum)


def as_document(file: File, content: Content, checksum: str | None) -> Document:
    return with_papers(_document(file, content, checksum), content.lines)


def _document(file: File, content: Content, checksum: str | None) -> Document:
    if file.download:
        content = _as_downloaded(content, file.download)
    text = _usable(repair(content.text), "no_text")
    if is_in_unknown_font(content.text, text):
        raise UnreadableError("garbled")
    if file.named and file.suffix in PLAIN and _ONLY_LINKS.fullmatch(text):
        raise UnreadableError("only_links")
    # A line by itself may be too short to prove an old font.
    fonts = fonts_around(content.text[:FONT_SAMPLE]) if content.heading or content.prominent else ()
    return Document(
        file.name,
        text,
        heading=content.heading and _as_line(content.heading, fonts),
        label=file.label,
        fields=content.fields or None,
        origin=file.origin,
        warnings=content.warnings,
        checksum=checksum,
        pages=content.pages,
        prominent=tuple(_as_line(line, fonts) for line in content.prominent),
    )


def _as_downloaded(content: Content, download: Download) -> Content:
    if content.is_section and download.if_section:
        raise UnreadableError(download.if_section.code)
    listed = {DATE_FIELD: download.day.isoformat()} if download.day else {}
    fields = {**listed, **(content.fields or {}), SITE_FIELD: download.site}
    # If the download broke off, a second warning that the file is cut off would add nothing.
    others = [warning for warning in content.warnings if not download.warnings or warning != CUT_OFF]
    return replace(content, fields=fields, warnings=(*download.warnings, *others))


def _as_line(text: str, fonts: Fonts) -> str:
    return " ".join(repair(text, fonts).split())


def _parser(suffix: str, data: bytes) -> Parser:
    """Content decides before the suffix, which often lies."""
    if _RTF_START.match(data):
        return _lazy("office.office_reader", "read_rtf")
    if _PICTURE_START.match(data):
        return _lazy("scans.pictures", "read_picture")
    if suffix in MAIL:
        return _lazy("containers.mail", "read_mail")
    if suffix in PLAIN and not data.startswith(BINARY_SIGNATURES):
        return _lazy("tables.delimited", "read_json_lines") if suffix == ".jsonl" else read_plain
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        return _lazy("office.office_reader", "read_office")
    if data.startswith(b"%PDF-") or (suffix not in PAGES and b"%PDF-" in data[:1024]):
        return _lazy("pdf.pdf_reader", "read_pdf")
    if data[:13].lower() == b"mime-version:" or suffix in (".mht", ".mhtml"):
        return _lazy("pages.page_reader", "read_web_archive")
    if _WORD_XML.search(data, 0, 1024):
        return _lazy("office.word_xml", "read_word_xml")
    if EXCEL_XML.search(data, 0, 2048):
        return _lazy("office.spreadsheets", "read_spreadsheet")
    if suffix in _MAYBE:
        raise UnreadableError("unknown_format")
    if suffix in PAGES or _PAGE_START.match(data[:1024].replace(b"\0", b"").decode("ascii", "ignore")):
        return _lazy("pages.page_reader", "read_page")
    if suffix in KNOWN and (suffix not in (".doc", ".xls") or data.startswith(b"<?xml")):
        raise UnreadableError("damaged")
    return read_plain if suffix not in KNOWN else read_misnamed_text


def _lazy(module: str, function: str) -> Parser:
    """Parsers are slow to import, so each waits until its format turns up."""
    return getattr(import_module(f"docmining.reading.{module}"), function)


def _read_text(row: Text) -> Document:
    """A table's row or a caller's string."""
    text = row.text
    if row.fields is not None and _CELL_MARKUP.match(text) and text.endswith(">"):  # as web sites export articles
        from docmining.reading.markup import lines_of

        text = "\n".join(lines_of(text))
    text = _usable(repair(text, row.fonts), "blank_text")
    if _ONLY_LINKS.fullmatch(text):
        raise UnreadableError("only_links")
    fields = row.fields and {column: _repair_cell(cell, row.fonts) for column, cell in row.fields.items()}
    label, checksum = row.label and repair(row.label, row.fonts), None if fields is not None else checksum_of(text)
    return Document(row.name, text, label=label, fields=fields or None, checksum=checksum, row=row.row)


def checksum_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _usable(text: str, code_if_blank: str) -> str:
    if is_garbled(text):
        raise UnreadableError("garbled")
    if not _LETTER.search(text):
        raise UnreadableError(code_if_blank)
    return text
