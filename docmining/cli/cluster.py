"""docmining cluster"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from docmining.cli.inputs import Command, input_options, read_examples, read_inputs
from docmining.cli.outputs import deliver, language_option, out_option, progress_bar
from docmining.cli.paths import typed_path
from docmining.values.options import LINKAGES, METHODS, SEMANTIC_MODEL, SPACES

if TYPE_CHECKING:
    from docmining.values.results import Grouping

k_option = click.option(
    "-k", type=click.IntRange(min=1), metavar="N", help="The number of groups. [default: chosen for you]"
)
linkage_option = click.option("--linkage", type=click.Choice(LINKAGES), help="For agnes. [default: average]")
space_option = click.option(
    "--space", type=click.Choice(SPACES), default="topics", show_default=True, help="What to group on."
)
_OPTIONS = (
    input_options,
    k_option,
    out_option,
    language_option,
    click.option("--stop-words", metavar="WORDS", multiple=True, help="Words to ignore, with commas between them."),
    click.option("--method", type=click.Choice(METHODS), default="kmeans", show_default=True, help="How to group."),
    linkage_option,
    space_option,
    click.option(
        "--examples", type=typed_path, metavar="LABELLED", help="Sorted documents that start the groups and name them."
    ),
    click.option("--label-column", metavar="NAME", help="The column of categories, if the examples are a table."),
    click.option("--seeded", is_flag=True, help="Let examples move to another group."),
    click.option(
        "--semantic",
        is_flag=False,
        flag_value=SEMANTIC_MODEL,
        metavar="[MODEL]",
        help="Add a sentence-transformers model's view of the texts. It needs the semantic extra, and downloads.",
    ),
    click.option(
        "--save", type=typed_path, metavar="MODEL", help="Keep the groups as a model for docmining categorise."
    ),
)


def cluster_options(command: Command) -> Command:
    """Give a command the parameters that `run_clustering` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_clustering(options: dict[str, Any]) -> Grouping:
    from docmining.language.wordlists import parse_terms
    from docmining.pipeline import cluster
    from docmining.reports import check_model_output, check_outputs

    if options["label_column"] and not options["examples"]:
        raise click.UsageError("--label-column names a column of the examples, so it needs --examples.")
    sources = [*options["inputs"], *filter(None, [options["urls"], options["examples"]])]
    check_outputs(options["outputs"], sources)
    if options["save"]:
        check_model_output(options["save"], sources)
    written = [*options["outputs"], options["save"]]
    documents = read_inputs(options["inputs"], options["urls"], options["text_column"], written)
    examples = options["examples"] and read_examples(
        options["examples"], options["label_column"], options["text_column"]
    )
    with progress_bar() as progress:
        return cluster(
            documents,
            stop_words=parse_terms(",".join(options["stop_words"])),
            examples=examples,
            progress=progress,
            **{name: options[name] for name in ("k", "method", "linkage", "space", "seeded", "semantic", "save")},
        )


@click.command("cluster")
@cluster_options
def command(**options: Any) -> None:
    """Sort documents into titled groups.

    INPUT is a file, a folder, a zip or a link. A table named directly has one document a row.
    """
    deliver(run_clustering(options), options["outputs"], options["language"])
