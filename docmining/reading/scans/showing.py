"""A page of a PDF or a picture, as an image to show beside its text."""

import io
import threading

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.formats import PICTURES
from docmining.reading.items import suffix_of
from docmining.workers import Pool

SHOWN_PIXELS = 2_000_000  # an A4 page about 1,200 pixels wide
IDLE_SECONDS = 120

# PDFium may be used by one thread only, and a damaged file must not take the caller down with it.
_pool = Pool(1, IDLE_SECONDS)
_turn = threading.Lock()


def can_show(name: str) -> bool:
    return suffix_of(name) in PICTURES | {".pdf"}


def page_image(data: bytes, number: int) -> bytes:
    """Page `number`, counted from 1, as a JPEG."""
    with _turn:
        image = _pool.run_alone(_as_jpeg, (data, number), limits.READING_SECONDS)
    if not isinstance(image, bytes):
        raise UnreadableError("damaged")
    return image


def _as_jpeg(page: tuple[bytes, int]) -> bytes | None:
    from docmining.reading.scans.pictures import page_picture

    image = io.BytesIO()
    try:
        page_picture(*page, SHOWN_PIXELS, for_recognition=False).save(image, "JPEG")
    except Exception:  # whatever a decoder raises, the cause is the file or the page's number
        return None
    return image.getvalue()
