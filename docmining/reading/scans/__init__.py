"""Text recognition for scans and pictures. The engine and the image libraries are imported only in workers."""

from docmining.reading.parsing import ScanOptions as Options
from docmining.reading.scans.previews import can_show, page_image
from docmining.reading.scans.scheduling import has_unread_pages, needs_model
from docmining.reading.scans.tesseract import download_model, model_state

__all__ = [
    "Options",
    "can_show",
    "download_model",
    "has_unread_pages",
    "model_state",
    "needs_model",
    "page_image",
]
