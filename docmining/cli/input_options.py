"""The options that say what to read and how, shared by the commands."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from docmining.cli.localisation import gettext as _

if TYPE_CHECKING:
    from docmining.reading import Reading, Sites, scans

Command = TypeVar("Command", bound=Callable[..., Any])


def _reading_option(*names: str, **settings: Any) -> Callable[[Command], Command]:
    """Commands never look at such an option, so it goes straight to the functions below, not to a parameter."""
    return click.option(
        *names,
        expose_value=False,
        callback=lambda context, option, value: context.meta.update({option.name: value}),
        **settings,
    )


scheduler_option = _reading_option(
    "--scheduler", metavar="ADDRESS", help="Read on a Dask cluster, such as tcp://10.0.0.5:8786."
)
text_column_option = click.option(
    "--text-column", metavar="NAME", help="A table's column to read. [default: the one with the documents]"
)


def input_options(command: Command) -> Command:
    """Give a command the parameters `inputs`, `urls` and `text_column`."""
    for option in (
        scheduler_option,
        _reading_option(
            "--download-model", is_flag=True, help="Download the model for scans if it is needed, without asking."
        ),
        _reading_option(
            "--ocr-model", type=typed_path, metavar="DIR", help="The folder with vie.traineddata, for scans."
        ),
        _reading_option(
            "--all-pages/--first-pages",
            default=None,
            help="Recognise every scanned page, or three a file. [default: all for text and organise, else the first]",
        ),
        _reading_option("--since", metavar="DATE", help="Of a site, read no article from before this day."),
        _reading_option(
            "--articles", type=int, metavar="N", help="Of a feed, sitemap or section, read the newest N. [default: 100]"
        ),
        _reading_option("--follow", is_flag=True, help="Read the articles that a section or home page links to."),
        text_column_option,
        click.option(
            "--urls", type=typed_path, metavar="FILE", help="A text, Word or Excel file with one link a line."
        ),
        click.argument(
            "inputs",
            metavar="INPUT...",
            nargs=-1,
            type=typed_path,
            callback=lambda _, __, paths: expand_wildcards(paths),
        ),
    ):
        command = option(command)
    return command


def read_inputs(
    inputs: Iterable[str],
    urls: str | None,
    text_column: str | None,
    outputs: Iterable[str | None] = (),
    tables: bool = True,
) -> Reading:
    """What those parameters name. `outputs` are the paths that the command will write; None and "-" are ignored."""
    from docmining.reading import read

    written = [path for path in outputs if path and path != "-"]
    documents = read(
        inputs,
        urls=urls,
        text_column=text_column,
        exclude=written,
        tables=tables,
        scheduler=_given("scheduler"),
        sites=_sites(),
    )
    return documents.with_scans(_scan_options())


def read_examples(path: str, label_column: str | None, text_column: str | None) -> Reading:
    """A labelled folder, zip or table."""
    from docmining.reading import read_labelled

    return read_labelled(path, label_column, text_column, _given("scheduler")).with_scans(_scan_options())


def _sites() -> Sites:
    from docmining.reading.links.selection import DEFAULT_ARTICLES, Sites, typed_day

    articles, since = _given("articles"), _given("since")
    return Sites(bool(_given("follow")), DEFAULT_ARTICLES if articles is None else articles, since and typed_day(since))


def _given(option: str) -> Any:
    return click.get_current_context().meta.get(option)


def typed_path(text: str) -> str:
    """The type of every parameter that names a file or a folder. The shells of Windows do not expand ~."""
    if not text:
        raise click.BadParameter(_("The name is empty."))
    if os.path.lexists(text) or "://" in text:
        return text
    # Windows takes the end of "My files\\" for a quotation mark inside the name, which then swallows what follows.
    if text.count('"') == 1 and '" ' in text:
        told = _("{text} runs on past its name. Leave out the \\ before the closing quotation mark.")
        raise click.BadParameter(told.format(text=text))
    return os.path.expanduser(text.removesuffix('"') if text.count('"') == 1 else text)


def expand_wildcards(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Expand * and ?, as the shells of Windows do not. Brackets are common in names, so they are no wildcards.

    A pattern that matches nothing is kept, to be reported as missing.
    """
    if not any(sign in path for path in paths for sign in "*?"):
        return paths
    from docmining.reading.listing import is_hidden

    def matches(path: str) -> list[str]:
        return [] if os.path.lexists(path) or "://" in path else sorted(glob.glob(path.replace("[", "[[]")))

    found = ([one for one in matches(path) if not is_hidden(os.path.basename(one))] or [path] for path in paths)
    return tuple(path for some in found for path in some)


def _scan_options() -> scans.Options:
    from docmining.reading import scans

    context = click.get_current_context()
    all_pages = context.meta.get("all_pages")
    return scans.Options(
        model_folder=context.meta.get("ocr_model"),
        # `organise` prints a register to sign, which must not miss a paper in the middle of a file.
        all_pages=context.command.name in ("text", "organise") if all_pages is None else all_pages,
        may_download=(lambda: True) if context.meta.get("download_model") else _ask_to_download,
    )


def _ask_to_download() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    from tqdm import tqdm

    with tqdm.external_write_mode(sys.stderr):
        click.echo(_("Some files are scans. Reading them needs Tesseract's Vietnamese model (0.5 MB)."), err=True)
        return click.confirm(_("Download it from GitHub? Your documents stay on this computer."), True, err=True)
