"""docmining cluster"""

from __future__ import annotations

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from docmining.cli.assistant import ASSISTANT_OPTIONS, chosen_assistant, consulted
from docmining.cli.inputs import Command, input_options, read_examples, read_inputs
from docmining.cli.language import gettext as _
from docmining.cli.language import language_option
from docmining.cli.outputs import deliver, force_option, out_option, progress_bar
from docmining.cli.paths import typed_path
from docmining.values.options import LINKAGES, METHODS, SEMANTIC_MODEL, SPACES

if TYPE_CHECKING:
    from docmining.result import Result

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
    force_option,
    language_option,
    click.option(
        "--by", metavar="COLUMN", multiple=True, help="Break the groups down by this column. May be repeated."
    ),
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
        "--save",
        type=typed_path,
        metavar="FILE",
        help="Keep the whole result as a .dresult file, or the groups as a .dmodel for docmining categorise.",
    ),
    click.option(
        "--result", type=typed_path, metavar="FILE", help="Put the documents into the groups of a saved .dresult file."
    ),
    *ASSISTANT_OPTIONS,
)


def cluster_options(command: Command) -> Command:
    """Give a command the parameters that `run_clustering` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_clustering(options: dict[str, Any], tables: bool = True) -> Result:
    _put_off_numpy_tools()
    from docmining.language.wordlists import parse_terms
    from docmining.pipeline import cluster, keep, place_in_saved
    from docmining.reports import check_model_output, check_outputs
    from docmining.workers import keep_freed_memory

    keep_freed_memory()
    _check_together(options)
    assistant = chosen_assistant(options)
    sources = [*options["inputs"], *filter(None, [options["urls"], options["examples"]])]
    check_outputs(options["outputs"], sources, options["force"])
    if options["save"]:
        check_model_output(options["save"], sources, options["force"])
    written = [*options["outputs"], options["save"], options["result"]]
    documents = read_inputs(options["inputs"], options["urls"], options["text_column"], written, tables=tables)
    examples = options["examples"] and read_examples(
        options["examples"], options["label_column"], options["text_column"]
    )
    with progress_bar() as progress:
        if options["result"]:
            return place_in_saved(documents, options["result"], options["save"], options["force"], progress)
        passed = "k", "method", "linkage", "space", "seeded", "semantic"
        result = cluster(
            documents,
            stop_words=parse_terms(",".join(options["stop_words"])),
            examples=examples,
            progress=progress,
            **{name: options[name] for name in passed},
        )
    if assistant:
        result = consulted(result, assistant, options)
    if options["save"]:
        with progress_bar() as progress:
            keep(result, options["save"], options["force"], progress)
    return result


def _put_off_numpy_tools() -> None:
    """scipy copies every name in numpy, and so would load these too: a fifteenth of a small job's time."""
    import numpy

    for name in {"f2py", "polynomial", "testing"} - vars(numpy).keys():
        spec = find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = vars(numpy)[name] = module_from_spec(spec)
            spec.loader.exec_module(vars(numpy)[name])


def _check_together(options: dict[str, Any]) -> None:
    if options["label_column"] and not options["examples"]:
        raise click.UsageError(_("--label-column names a column of the examples, so it needs --examples."))
    source = click.get_current_context().get_parameter_source
    shaping = "k", "method", "linkage", "space", "stop_words", "examples", "seeded", "semantic", "assistant"
    if options["result"] and any(source(name) is ParameterSource.COMMANDLINE for name in shaping):
        raise click.UsageError(_("--result keeps the groups as they are, so it takes no option that shapes groups."))


@click.command("cluster")
@cluster_options
def command(**options: Any) -> None:
    """Sort documents into titled groups.

    INPUT is a file, a folder, a zip or a link. A table named directly has one document a row.
    """
    deliver(run_clustering(options), options["outputs"], options["language"], options["force"], options["by"])
