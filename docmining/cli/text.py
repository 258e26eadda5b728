"""docmining text"""

import sys
from contextlib import closing
from itertools import chain, islice

import click

from docmining.cli.input_options import input_options, read_inputs
from docmining.cli.localisation import gettext as _
from docmining.cli.localisation import language_option
from docmining.cli.output_options import progress_bar
from docmining.errors import DocminingError


@click.command("text")
@input_options
@language_option
def command(inputs: tuple[str, ...], urls: str | None, text_column: str | None, language: str) -> None:
    """Print the text of documents as it was read and repaired.

    INPUT is a file, a folder, an archive or a link. A table is printed whole, unless --text-column asks for its rows.
    """
    from docmining.values.documents import Skipped

    reading = read_inputs(inputs, urls, text_column, tables=text_column is not None)
    printed = 0
    with progress_bar() as progress, closing(reading.documents(progress)) as documents:
        first = list(islice(documents, 2))
        if not first:
            raise DocminingError("nothing_read", name=", ".join(inputs))
        for document in chain(first, documents):
            if isinstance(document, Skipped):
                _print(
                    _("Skipped {name}: {reason}").format(name=document.name, reason=document.message.text(_)), err=True
                )
                continue
            banner = "\n" * bool(printed) + f"==> {document.name} <==\n" if len(first) > 1 else ""
            _print(banner + document.text.strip("\n"))
            for warning in document.warnings:
                _print(_("Read in part, {name}: {reason}").format(name=document.name, reason=warning.text(_)), err=True)
            printed += 1
    if not printed:
        raise click.exceptions.Exit(1)


def _print(text: str, err: bool = False) -> None:
    if sys.stderr.isatty():  # the progress bar has the line
        from tqdm import tqdm

        with tqdm.external_write_mode():
            click.echo(text, err=err)
    else:
        click.echo(text, err=err)
