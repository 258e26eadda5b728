"""docmining organise"""

from typing import Any

import click

from docmining.cli.cluster import cluster_options, run_clustering
from docmining.cli.outputs import deliver, progress_bar
from docmining.cli.paths import typed_path
from docmining.translations import translations


@click.command("organise")
@click.option(
    "--into", required=True, type=typed_path, metavar="DIR", help="Where to make the folders. It is created if need be."
)
@cluster_options
def command(into: str, **options: Any) -> None:
    """Copy documents into one folder for each group.

    Each folder is named after its group's title. No file is ever moved, changed or overwritten.
    """
    from docmining.reports import check_destination, organise
    from docmining.reports.terminal import list_skipped, tell_copied

    check_destination(into)
    result = run_clustering(options)
    with progress_bar() as progress:
        done = organise(result, into, translations(options["language"]).gettext, progress)
    deliver(result, outputs := options["outputs"], options["language"])
    if done.failed:
        click.echo(list_skipped(done.failed, "Not copied"), err=True)
    click.echo("\n" * (not outputs) + tell_copied(done, into), err="-" in outputs)
