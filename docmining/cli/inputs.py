"""The options that say what to read, shared by the commands."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from docmining.reading import Reading

Command = TypeVar("Command", bound=Callable[..., Any])


def input_options(command: Command) -> Command:
    """Give a command the parameters `inputs`, `urls` and `text_column`."""
    for option in (
        click.option(
            "--text-column", metavar="NAME", help="A table's column to read. [default: the one with most text]"
        ),
        click.option("--urls", metavar="FILE", help="A text file with one link a line."),
        click.argument("inputs", metavar="INPUT...", nargs=-1),
    ):
        command = option(command)
    return command


def read_inputs(
    inputs: Iterable[str],
    urls: str | None,
    text_column: str | None,
    outputs: Iterable[str | os.PathLike[str] | None] = (),
    tables: bool = True,
) -> Reading:
    """What those parameters name. `outputs` are the paths that the command will write; None and "-" are ignored."""
    from docmining.reading import read

    written = [path for path in outputs if path not in (None, "-")]
    return read(inputs, urls=urls, text_column=text_column, exclude=filter(None, written), tables=tables)
