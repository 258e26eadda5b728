"""docmining organise"""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from docmining.cli.cluster import cluster_options, run_clustering
from docmining.cli.input_options import typed_path
from docmining.cli.output_options import deliver, progress_bar
from docmining.translations import translations

if TYPE_CHECKING:
    from docmining.reports.filing.folders import Organised
    from docmining.reports.formatting import Translate


@click.command("organise")
@click.option(
    "--into", required=True, type=typed_path, metavar="DIR", help="Where to make the folders. It is created if need be."
)
@click.option(
    "--layout",
    metavar="PATTERN",
    help="Where each copy goes and what it is called, from any of {group} {subgroup} {title} {name} {kind} {number} "
    "{date} {year} {issuer} {subject} {pages}. [default: {group}/{subgroup}/{name}]",
)
@click.option("--duplicates-aside", is_flag=True, help="Put further copies of the same file in a folder of their own.")
@click.option("--office", metavar="NAME", help="The office's name, to head the register of official papers.")
@click.option("--dry-run", is_flag=True, help="Show where each file would go, and copy nothing.")
@cluster_options
def command(
    into: str, layout: str | None, duplicates_aside: bool, office: str | None, dry_run: bool, **options: Any
) -> None:
    """Copy documents into one folder for each group.

    Each folder is named after its group's title. No file is ever moved, changed or overwritten.
    """
    from docmining.reports import check_destination, organise
    from docmining.reports.content.layouts import check_layout
    from docmining.reports.filing.folders import pointing_at
    from docmining.reports.writers.terminal import list_skipped
    from docmining.result import load

    check_layout(layout)
    check_destination(into)
    inputs, outputs = options["inputs"], options["outputs"]
    options["inputs"] = tuple(path for path in inputs if not _is_sorted_copy(path, into)) or inputs
    earlier = load(options["result"]) if options["result"] else None  # now, since --save may replace it
    # Among other inputs a spreadsheet is a file to copy, as it is in a folder.
    result = run_clustering(options, tables=len(inputs) == 1 or bool(options["text_column"]))
    _ = translations(options["language"]).gettext
    with progress_bar() as progress:
        done = organise(
            result,
            into,
            _,
            progress,
            layout=layout,
            duplicates_aside=duplicates_aside,
            dry_run=dry_run,
            earlier=earlier,
            office=office,
        )
    if outputs or not dry_run:
        linked = result if dry_run else pointing_at(done.copies, result, os.path.abspath(into))
        deliver(
            linked,
            outputs,
            options["language"],
            options["force"],
            options["by"],
            None if options["by"] else done.register,
        )
    if done.failed:
        click.echo(list_skipped(done.failed, _("Not copied"), _), err=True)
    if dry_run:
        click.echo("\n".join(_plan_lines(done)), err="-" in outputs)
    click.echo("\n" * (dry_run or not outputs) + " ".join(_totals(done, into, dry_run, _)), err="-" in outputs)


def _is_sorted_copy(path: str, into: str) -> bool:
    """A second `organise * --into sorted` is given the first one's copies."""
    from docmining.reading.own_outputs import FOLDER_MARK

    return os.path.exists(os.path.join(path, FOLDER_MARK)) and os.path.exists(into) and os.path.samefile(path, into)


def _plan_lines(done: Organised) -> Iterator[str]:
    from docmining.reports.formatting import one_line

    places = sorted((*copy.path.rpartition("/")[::2], copy.name) for copy in done.copies)
    for folder, files in groupby(places, lambda place: place[0]):
        yield f"{folder or '.'}/"
        yield from (f"  {file}" + f"  <- {one_line(name)}" * (name not in ("", file)) for _, file, name in files)


def _totals(done: Organised, into: str, dry_run: bool, _: Translate) -> Iterator[str]:
    from docmining.reports.formatting import number, one_line

    skipped = [copy.path for copy in done.copies if copy.is_skipped]
    told = (
        _("Would copy {files} into {folders} in {place}.")
        if dry_run
        else _("Copied {files} into {folders} in {place}.")
    )
    files = _("1 file") if done.copied == 1 else _("{count} files").format(count=number(done.copied, _))
    count = len(done.folders)
    folders = _("1 folder") if count <= 1 else _("{count} folders").format(count=number(count, _))
    yield told.format(files=files, folders=folders, place=one_line(into))
    if skipped:
        told = _("Files that could not be read, in “{place}”: {count}.")
        yield told.format(place=skipped[0].partition("/")[0], count=number(len(skipped), _))
    if done.listed:
        yield _("Rows and links, listed in a .csv file in each folder: {count}.").format(count=number(done.listed, _))
    if done.register:
        lines = number(sum(len(dossier.lines) for dossier in done.register.dossiers), _)
        yield _("Papers in the register, “{name}”: {count}.").format(name=done.register_name, count=lines)
        if not done.register.office:
            yield _("To print your office's name on it, add --office NAME.")
