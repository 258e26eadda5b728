"""What a caller may choose about scans, and the warnings that tell it what is left to do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from docmining.files import PathLike
from docmining.messages import Message

FIRST_PAGES = 3  # most papers have no more, and a longer one has shown its subject by then


@dataclass(frozen=True)
class Options:
    model_folder: PathLike | None = None
    all_pages: bool = False  # or else the first scanned pages of each file
    may_download: Callable[[], bool] | None = None  # asked once, if a page needs the model and there is none
    journal: Path | None = None  # for a reading of one file: keeps its pages, so that it can go on after a stop


def needs_model(message: Message) -> bool:
    """Whether this reason for skipping, or this warning, would go away if the model were downloaded."""
    return message.code in ("scan_needs_model", "pages_need_model")


def has_unread_pages(warnings: Iterable[Message]) -> bool:
    return any(warning.code in ("pages_unread", "pages_need_model") for warning in warnings)
