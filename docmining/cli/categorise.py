"""docmining categorise"""

import click

from docmining.cli.input_options import input_options, read_inputs, typed_path
from docmining.cli.localisation import language_option
from docmining.cli.output_options import deliver, force_option, out_option, progress_bar


@click.command("categorise")
@input_options
@click.option(
    "--model",
    type=typed_path,
    metavar="FILE",
    help="A model saved by train or cluster --save, or a .txt file of keywords. [default: 14 news sections]",
)
@out_option
@force_option
@language_option
def command(
    inputs: tuple[str, ...],
    urls: str | None,
    text_column: str | None,
    model: str | None,
    outputs: tuple[str, ...],
    force: bool,
    language: str,
) -> None:
    """Put each document or web page in a category.

    INPUT is a file, a folder, a zip, a table or a link. Answers that should not be trusted are marked unsure.
    """
    from docmining.categories import categorise
    from docmining.reports import check_outputs

    documents = read_inputs(inputs, urls, text_column, [*outputs, model])
    check_outputs(outputs, filter(None, [*inputs, urls, model]), force, has_map=False)
    with progress_bar() as progress:
        result = categorise(documents, model, progress)
    deliver(result, outputs, language, force)
