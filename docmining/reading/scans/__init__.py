"""Text recognition for scans and pictures. The engine and the image libraries are imported only in workers."""

from docmining.reading.scans.model import download_model, model_state
from docmining.reading.scans.options import Options, has_unread_pages, needs_model
from docmining.reading.scans.showing import PICTURES, can_show, page_image

__all__ = [
    "PICTURES",
    "Options",
    "can_show",
    "download_model",
    "has_unread_pages",
    "model_state",
    "needs_model",
    "page_image",
]
