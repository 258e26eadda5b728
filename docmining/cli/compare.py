"""docmining compare"""

import click

from docmining.cli.cluster import k_option, linkage_option, space_option
from docmining.cli.input_options import input_options, read_examples, read_inputs
from docmining.cli.localisation import gettext as _
from docmining.cli.localisation import language_option
from docmining.cli.output_options import deliver, force_option, out_option, progress_bar
from docmining.values.options import METHODS


@click.command("compare")
@input_options
@k_option
@click.option("--labels", is_flag=True, help="INPUT has one subfolder a category: score the groups against those too.")
@click.option("--label-column", metavar="NAME", help="A table's column of categories. It implies --labels.")
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(METHODS), help="May be repeated. [default: all ten]"
)
@linkage_option
@space_option
@out_option
@force_option
@language_option
def command(
    inputs: tuple[str, ...],
    urls: str | None,
    text_column: str | None,
    k: int | None,
    labels: bool,
    label_column: str | None,
    methods: tuple[str, ...],
    linkage: str | None,
    space: str,
    outputs: tuple[str, ...],
    force: bool,
    language: str,
) -> None:
    """Score the clustering methods on your documents.

    Every method gets the same vectors and the same number of groups. An .html report adds plots.
    """
    from docmining.comparing import compare
    from docmining.reports import check_outputs

    labelled = labels or label_column is not None
    if labelled and (len(inputs) != 1 or urls):
        raise click.UsageError(_("With --labels, give one INPUT: a folder, a zip or a table."))
    check_outputs(outputs, [*inputs, *filter(None, [urls])], force, has_map=False)
    if labelled:
        documents = read_examples(inputs[0], label_column, text_column)
    else:
        documents = read_inputs(inputs, urls, text_column, outputs)
    with progress_bar() as progress:
        comparison = compare(documents, k, methods=methods or METHODS, linkage=linkage, space=space, progress=progress)
    deliver(comparison, outputs, language, force)
