"""Text recognition for scans and pictures. The engine and the image libraries are imported only in workers."""

from docmining.reading.parsing import ScanOptions as Options
from docmining.reading.scans.documents import has_unread_pages, needs_model
from docmining.reading.scans.model import download_model, model_state
from docmining.reading.scans.showing import can_show, page_image

__all__ = [
    "Options",
    "can_show",
    "download_model",
    "has_unread_pages",
    "model_state",
    "needs_model",
    "page_image",
]
