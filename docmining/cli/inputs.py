"""The options that say what to read, shared by the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from docmining.cli.paths import expand_wildcards, typed_path

if TYPE_CHECKING:
    from docmining.reading import Reading

Command = TypeVar("Command", bound=Callable[..., Any])

# Commands never look at the address, so it goes straight to the functions below instead of being their parameter.
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=lambda context, _, address: context.meta.update(scheduler=address),
    help="Read on a Dask cluster, such as tcp://10.0.0.5:8786.",
)


text_column_option = click.option(
    "--text-column", metavar="NAME", help="A table's column to read. [default: the one with most text]"
)


def input_options(command: Command) -> Command:
    """Give a command the parameters `inputs`, `urls` and `text_column`."""
    for option in (
        scheduler_option,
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
    return read(inputs, urls=urls, text_column=text_column, exclude=written, tables=tables, scheduler=_scheduler())


def read_examples(path: str, label_column: str | None, text_column: str | None) -> Reading:
    """A labelled folder, zip or table."""
    from docmining.reading import read_labelled

    return read_labelled(path, label_column, text_column, _scheduler())


def _scheduler() -> str | None:
    return click.get_current_context().meta.get("scheduler")
