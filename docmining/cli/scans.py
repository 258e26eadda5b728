"""The options about scans, and the question about downloading the model."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from docmining.cli.language import gettext as _
from docmining.cli.paths import typed_path

if TYPE_CHECKING:
    from docmining.reading import scans

Command = TypeVar("Command", bound=Callable[..., Any])


def scan_options(command: Command) -> Command:
    """Commands never look at these, so they go straight to `chosen_scan_options` instead of being parameters."""
    for option in (
        _option("--download-model", is_flag=True, help="Download the model for scans if it is needed, without asking."),
        _option("--ocr-model", type=typed_path, metavar="DIR", help="The folder with vie.traineddata, for scans."),
        _option(
            "--all-pages/--first-pages",
            default=None,
            help="Recognise every scanned page, or three a file. [default: all for text and organise, else the first]",
        ),
    ):
        command = option(command)
    return command


def chosen_scan_options() -> scans.Options:
    from docmining.reading import scans

    context = click.get_current_context()
    all_pages = context.meta.get("all_pages")
    return scans.Options(
        model_folder=context.meta.get("ocr_model"),
        # `organise` prints a register to sign, which must not miss a paper in the middle of a file.
        all_pages=context.command.name in ("text", "organise") if all_pages is None else all_pages,
        may_download=(lambda: True) if context.meta.get("download_model") else _ask,
    )


def _option(name: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(
        name,
        expose_value=False,
        callback=lambda context, option, value: context.meta.update({option.name: value}),
        **settings,
    )


def _ask() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    from tqdm import tqdm

    with tqdm.external_write_mode(sys.stderr):
        click.echo(_("Some files are scans. Reading them needs Tesseract's Vietnamese model (0.5 MB)."), err=True)
        return click.confirm(_("Download it from GitHub? Your documents stay on this computer."), True, err=True)
