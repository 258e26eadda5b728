"""docmining train"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from docmining.cli.input_options import read_examples, scheduler_option, text_column_option, typed_path
from docmining.cli.localisation import gettext as _
from docmining.cli.localisation import language_option
from docmining.cli.output_options import force_option, progress_bar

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
@language_option
@scheduler_option
def command(
    labelled: str, save: str, label_column: str | None, text_column: str | None, force: bool, language: str
) -> None:
    """Learn categories from documents that are already sorted.

    LABELLED is a folder or a zip with one subfolder a category, or a table with a column of categories. Two examples
    of each are enough to start. Use the model with: docmining categorise INPUT --model MODEL
    """
    from docmining.categories import train
    from docmining.reports import check_model_output
    from docmining.reports.writers.terminal import list_skipped

    examples = read_examples(labelled, label_column, text_column)
    check_model_output(save, [labelled], force)
    with progress_bar() as progress:
        model = train(examples, progress=progress)
    model.save(save, [labelled], force=force)
    if model.skipped:
        click.echo(list_skipped(model.skipped, translate=_), err=True)
    click.echo("\n".join([*_report(model), "", _("Saved {name}").format(name=save)]))


def _report(model: Model) -> Iterator[str]:
    from docmining.reports.formatting import number, percent

    learnt = _("Learnt {categories} categories from {examples} examples.")
    yield learnt.format(categories=number(len(model.categories), _), examples=number(model.examples, _))
    report = model.validation
    if report is None:
        yield _("Accuracy cannot be measured: the examples of each category are copies of one text.")
        return
    accuracy = _("Cross-validated accuracy: {accuracy} ({folds} folds, {examples} examples)")
    yield accuracy.format(accuracy=percent(report.accuracy, _), folds=report.folds, examples=number(report.examples, _))
    if report.examples < _FEW_EXAMPLES:
        yield _("With so few examples this figure is rough.")

    rows = [(_("Category"), _("Examples"), _("Mistaken"))]
    for name, size in zip(model.categories, report.sizes, strict=True):
        mistaken = sum(one.count for one in report.confusions if one.category == name)
        rows.append((name, number(size, _), number(mistaken, _)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    yield from (f"{name:{widths[0]}}  {size:>{widths[1]}}  {wrong:>{widths[2]}}" for name, size, wrong in rows)
    yield ""
    yield _("Most often confused:") if report.confusions else _("No categories were confused.")
    for one in report.confusions[:_CONFUSIONS]:
        confused = _("{category} taken for {other}: {count}")
        yield "  " + confused.format(category=one.category, other=one.taken_for, count=number(one.count, _))
