"""docmining text"""

from contextlib import closing
from itertools import chain, islice

import click

from docmining.cli.inputs import input_options, read_inputs
from docmining.errors import DocminingError


@click.command("text")
@input_options
def command(inputs: tuple[str, ...], urls: str | None, text_column: str | None) -> None:
    """Print the text of documents as it was read and repaired.

    INPUT is a file, a folder, an archive or a link. A table is printed whole, unless --text-column asks for its rows.
    """
    from docmining.values.documents import Skipped

    printed = 0
    with closing(iter(read_inputs(inputs, urls, text_column, tables=text_column is not None))) as documents:
        first = list(islice(documents, 2))
        if not first:
            raise DocminingError("nothing_read", name=", ".join(inputs))
        for document in chain(first, documents):
            if isinstance(document, Skipped):
                click.echo(f"Skipped {document.name}: {document.reason}", err=True)
                continue
            if len(first) > 1:
                click.echo("\n" * bool(printed) + f"==> {document.name} <==")
            click.echo(document.text.strip("\n"))
            for warning in document.warnings:
                click.echo(f"Read in part, {document.name}: {warning.text()}", err=True)
            printed += 1
    if not printed:
        raise click.exceptions.Exit(1)
