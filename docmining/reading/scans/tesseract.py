"""Tesseract: finding or fetching its Vietnamese model, and the engine, which reads one straight line at a time."""

import contextlib
import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from docmining.errors import DocminingError, UsageError
from docmining.files import PathLike, explaining, writing
from docmining.values.records import Line

if TYPE_CHECKING:
    from PIL import Image

FILE_NAME = "vie.traineddata"
ADDRESS = f"https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0/{FILE_NAME}"
SHA256 = "79df64caf7bcfb2a27df5042ecb6121e196eada34da774956995747636d5bfa1"
SIZE = 531_275
DOWNLOAD_SECONDS = 30

SYSTEM_FOLDERS = (
    os.path.join(sys.prefix, "share", "tessdata"),  # the portable zip's own
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    os.path.expandvars(r"%ProgramFiles%\Tesseract-OCR\tessdata"),
    os.path.expandvars(r"%LOCALAPPDATA%\Programs\Tesseract-OCR\tessdata"),
)


def model_state(named_folder: PathLike | None = None) -> Literal["ready", "missing", "unavailable"]:
    """It is "unavailable" where the engine, tesserocr, is not installed."""
    if find_spec("tesserocr") is None:
        return "unavailable"
    return "ready" if model_folder(named_folder) else "missing"


def model_folder(named_folder: PathLike | None = None) -> str | None:
    if named_folder is not None and not Path(named_folder, FILE_NAME).is_file():
        raise UsageError("ocr_model_not_there", name=os.fspath(named_folder))
    folders = filter(None, (named_folder, os.environ.get("TESSDATA_PREFIX"), download_folder(), *SYSTEM_FOLDERS))
    return next((os.path.abspath(one) for one in folders if os.path.isfile(os.path.join(one, FILE_NAME))), None)


def download_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("docmining", appauthor=False) / "tessdata"


def download_model() -> None:
    """Fetch the model from the Tesseract project. Nothing is kept unless it is the very file that we expect."""
    import ssl
    from http.client import HTTPException
    from urllib.request import urlopen

    import truststore

    folder = download_folder()
    try:
        with urlopen(
            ADDRESS, timeout=DOWNLOAD_SECONDS, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        ) as answer:
            model = answer.read(SIZE + 1)
    except (OSError, HTTPException) as error:
        raise DocminingError("ocr_model_not_downloaded", address=ADDRESS, folder=str(folder)) from error
    if hashlib.sha256(model).hexdigest() != SHA256:
        raise DocminingError("ocr_model_altered", address=ADDRESS, folder=str(folder))
    with explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with writing(folder / FILE_NAME) as stream:
        stream.write(model)


class Word(NamedTuple):
    text: str
    confidence: int  # out of 100


class Letters(NamedTuple):
    text: str
    confidences: list[float]  # one for each character of the text


class PageText(NamedTuple):
    text: str  # empty if the page has no writing
    opening: tuple[Line, ...] = ()


class Engine:
    def __init__(self, model_folder: str) -> None:
        os.environ["OMP_THREAD_LIMIT"] = "1"  # pages are shared among processes, which is faster
        import tesserocr

        self._levels = tesserocr.RIL
        try:
            with contextlib.chdir(model_folder):  # on Windows, it cannot open a path with Vietnamese letters
                self._api = tesserocr.PyTessBaseAPI("./", "vie", tesserocr.PSM.RAW_LINE, oem=tesserocr.OEM.LSTM_ONLY)
        except RuntimeError as error:
            raise DocminingError("ocr_model_damaged", name=model_folder) from error
        self._api.SetVariable("tessedit_do_invert", "0")  # or it reads each doubtful line again, as a negative

    def words(self, strip: "Image.Image") -> list[Word]:
        self._api.SetImageBytes(strip.tobytes(), strip.width, strip.height, 1, strip.width)
        return list(map(Word, self._api.GetUTF8Text().split(), self._api.AllWordConfidences()))

    def letters(self, strip: "Image.Image") -> Letters:
        text, confidences = "", []
        letter = self._api.GetIterator() if self.words(strip) else None
        while letter:
            is_spaced = bool(text) and letter.IsAtBeginningOf(self._levels.WORD)
            added = " " * is_spaced + letter.GetUTF8Text(self._levels.SYMBOL)
            text += added
            confidences += [letter.Confidence(self._levels.SYMBOL)] * len(added)
            letter = letter if letter.Next(self._levels.SYMBOL) else None
        return Letters(text, confidences)


load_engine = cache(Engine)


def confidence(words: list[Word]) -> float:
    """The mean over their letters."""
    letters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / letters if letters else 0
