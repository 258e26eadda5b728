"""Tesseract, as a reader of one straight line at a time."""

import contextlib
import os
from functools import cache
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from docmining.errors import DocminingError

if TYPE_CHECKING:
    from PIL import Image


class Word(NamedTuple):
    text: str
    confidence: int  # out of 100


class Letters(NamedTuple):
    text: str
    confidences: list[float]  # one for each character of the text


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
    return fmean([word.confidence for word in words], [len(word.text) for word in words]) if words else 0
