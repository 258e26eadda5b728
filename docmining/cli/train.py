"""docmining train"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from docmining.cli.inputs import read_examples, scheduler_option, text_column_option
from docmining.cli.outputs import force_option, progress_bar
from docmining.cli.paths import typed_path

if TYPE_CHECKING:
    from docmining.categories import Model

_CONFUSIONS = 10  # that are listed
_FEW_EXAMPLES = 50  # with fewer, one example moves the accuracy by over two points


@click.command("train")
@click.argument("labelled", type=typed_path)
@click.option("--save", required=True, type=typed_path, metavar="MODEL", help="The file to write, such as news.dmodel.")
@click.option("--label-column", metavar="NAME", help="A table's column of categories.")
@text_column_option
@force_option
@scheduler_option
def command(labelled: str, save: str, label_column: str | None, text_column: str | None, force: bool) -> None:
    """Learn categories from documents that are already sorted.

    LABELLED is a folder or a zip with one subfolder a category, or a table with a column of categories. Two examples
    of each are enough to start. Use the model with: docmining categorise INPUT --model MODEL
    """
    from docmining.categories import train
    from docmining.reports import check_model_output
    from docmining.reports.terminal import list_skipped

    examples = read_examples(labelled, label_column, text_column)
    check_model_output(save, [labelled], force)
    with progress_bar() as progress:
        model = train(examples, progress=progress)
    model.save(save, [labelled], force=force)
    if model.skipped:
        click.echo(list_skipped(model.skipped), err=True)
    click.echo("\n".join(_report(model)))
    click.echo(f"\nSaved {save}")


def _report(model: Model) -> Iterator[str]:
    yield f"Learnt {len(model.categories):,} categories from {model.examples:,} examples."
    report = model.validation
    if report is None:
        yield "Accuracy cannot be measured: the examples of each category are copies of one text."
        return
    yield f"Cross-validated accuracy: {report.accuracy:.1%} ({report.folds} folds, {report.examples:,} examples)"
    if report.examples < _FEW_EXAMPLES:
        yield "With so few examples this figure is rough."
    width = max(map(len, ("Category", *model.categories)))
    yield f"\n{'Category':{width}}  Examples  Mistaken"
    for name, size in zip(model.categories, report.sizes, strict=True):
        yield f"{name:{width}}  {size:8,}  {sum(one.count for one in report.confusions if one.category == name):8,}"
    yield "\nMost often confused:" if report.confusions else "\nNo categories were confused."
    for one in report.confusions[:_CONFUSIONS]:
        yield f"  {one.category} taken for {one.taken_for}: {one.count:,}"
