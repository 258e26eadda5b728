"""The options that say what to read, shared by the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from docmining.cli.paths import expand_wildcards, typed_path
from docmining.cli.scans import chosen_scan_options, scan_options

if TYPE_CHECKING:
    from docmining.reading import Reading, Sites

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
        scan_options,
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
    return documents.with_scans(chosen_scan_options())


def read_examples(path: str, label_column: str | None, text_column: str | None) -> Reading:
    """A labelled folder, zip or table."""
    from docmining.reading import read_labelled

    return read_labelled(path, label_column, text_column, _given("scheduler")).with_scans(chosen_scan_options())


def _sites() -> Sites:
    from docmining.reading.links.sites import DEFAULT_ARTICLES, Sites, typed_day

    articles, since = _given("articles"), _given("since")
    return Sites(bool(_given("follow")), DEFAULT_ARTICLES if articles is None else articles, since and typed_day(since))


def _given(option: str) -> Any:
    return click.get_current_context().meta.get(option)
