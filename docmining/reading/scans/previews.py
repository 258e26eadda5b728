"""A page of a PDF or a picture, as an image to show beside its text."""

import io
import threading

from docmining import limits
from docmining.errors import UnreadableError
from docmining.parallel import Pool
from docmining.reading.formats import PICTURES
from docmining.reading.items import suffix_of
from docmining.reading.scans import tesseract

SHOWN_PIXELS = 2_000_000  # an A4 page about 1,200 pixels wide
TOP_SHAPE = 0.56  # height over width: a letterhead, a title and a subject of several lines
IDLE_SECONDS = 120

# PDFium may be used by one thread only, and a damaged file must not take the caller down with it.
_pool = Pool(1, IDLE_SECONDS)
_turn = threading.Lock()


def can_show(name: str) -> bool:
    return suffix_of(name) in PICTURES | {".pdf"}


def page_image(data: bytes, number: int, top: bool = False) -> bytes:
    """Page `number`, counted from 1, as a JPEG that is the right way up. With `top`, only its opening."""
    with _turn:
        image = _pool.run_alone(_as_jpeg, (data, number, top, _model_folder()), limits.READING_SECONDS)
    if not isinstance(image, bytes):
        raise UnreadableError("damaged")
    return image


def _model_folder() -> str | None:
    return tesseract.model_folder() if tesseract.model_state() == "ready" else None


def _as_jpeg(task: tuple[bytes, int, bool, str | None]) -> bytes | None:
    from docmining.reading.scans.pictures import page_picture
    from docmining.reading.scans.recognition import first_page, upright

    data, number, top, model_folder = task
    image = io.BytesIO()
    try:
        picture = page_picture(data, number, SHOWN_PIXELS, for_recognition=False)
        if model_folder:
            picture = upright(picture, tesseract.load_engine(model_folder))
        if top:
            picture = first_page(picture)
            picture = picture.crop((0, 0, picture.width, min(picture.height, round(TOP_SHAPE * picture.width))))
        picture.save(image, "JPEG")
    except Exception:  # whatever a decoder raises, the cause is the file or the page's number
        return None
    return image.getvalue()
