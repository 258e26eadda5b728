"""Plain text: bytes in any encoding become a string."""

import codecs
from contextlib import suppress

from docmining.errors import UnreadableError
from docmining.reading.parsing import CUT_OFF, Content, Options

SAMPLE_BYTES = 1 << 16
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROLS = bytes([*range(0x00, 0x09), *range(0x0E, 0x1A)])

_UNFILLED = "\0" * 16  # an interrupted copy or download leaves the end of a file filled with zeros


def decode(data: bytes, declared: str | None = None) -> str:
    """A declared charset is often no longer true, so it counts only if the bytes are not Unicode."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):  # nearly every file, at a tenth of the cost of detection
            return data.decode().removeprefix("\ufeff")
    if declared and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with suppress(LookupError, ValueError):
            # Text in the old fonts is often declared as one of these, so they are not believed.
            if not codecs.lookup(declared).name.startswith(("utf", "iso8859-1", "cp1258")):
                return data.decode(declared)
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def encoding_of(data: bytes) -> str:
    """The encoding of a file that starts with these bytes.

    Every 8-bit file is taken as Windows-1252. That is how TCVN3, VNI and Windows-1258 look inside Word files too,
    and `repair` tells them apart by their Vietnamese.
    """
    sample = data[:SAMPLE_BYTES]
    if b"\0" in sample.rstrip(b"\0") or sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        from charset_normalizer import from_bytes

        match = from_bytes(sample[: len(sample) // 4 * 4], cp_isolation=[*_WIDE, "utf_8"], threshold=1.0).best()
        if match and match.encoding in _WIDE and (match.bom or sample.count(0) > len(sample) / 5):
            return match.encoding
    sample = sample.rstrip(b"\0")
    if not sample or len(sample.translate(None, _CONTROLS)) < 0.97 * len(sample):
        raise UnreadableError("not_text")
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    # A cut-off letter or a stray byte does not make a UTF-8 file something else.
    return "utf-8" if 4 * broken <= len(data) - len(text) else "cp1252"


def read_plain(data: bytes, options: Options) -> Content:
    text = decode(data)
    stops_in_a_letter = text.endswith("\ufffd") and not data.endswith("\ufffd".encode())
    is_cut = stops_in_a_letter or text.endswith(_UNFILLED)
    return Content(text.rstrip("\0\ufffd"), warnings=(CUT_OFF,)) if is_cut else Content(text)


def read_misnamed_text(data: bytes, options: Options) -> Content:
    """Word and Excel open plain text that is named .doc or .xls, so programs export it under those names."""
    try:
        return read_plain(data, options)
    except UnreadableError as error:
        raise UnreadableError("damaged") from error
