"""Where the Vietnamese model for text recognition is, and fetching it once."""

import hashlib
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from docmining.errors import DocminingError, UsageError
from docmining.files import PathLike, explaining, writing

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
