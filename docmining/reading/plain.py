"""Plain text."""

from docmining.errors import UnreadableError
from docmining.reading.decoding import decode
from docmining.reading.parsing import CUT_OFF, Content, Options

_UNFILLED = "\0" * 16  # a file that was given its length before its content ends in zeros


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
