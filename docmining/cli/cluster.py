"""docmining cluster"""

from __future__ import annotations

import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from docmining.cli.input_options import Command, input_options, read_examples, read_inputs, typed_path
from docmining.cli.localisation import gettext as _
from docmining.cli.localisation import language_option
from docmining.cli.output_options import deliver, force_option, out_option, progress_bar
from docmining.values.options import LINKAGES, METHODS, SEMANTIC_MODEL, SPACES

if TYPE_CHECKING:
    from collections.abc import Collection

    from docmining.assistant.chat import Assistant
    from docmining.reading import Reading
    from docmining.result import Result

_MANY_FILES = 3000  # even as plain text, these are too many to read in one process
_GROUPING = "k", "method", "linkage", "space"
_READING = "examples", "seeded", "semantic", "text_column", "all_pages"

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
    click.option(
        "--name",
        "names",
        metavar="NAME",
        multiple=True,
        help="A group of your own scheme, which takes the documents that are about it. May be repeated.",
    ),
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
    click.option(
        "--assistant",
        metavar="URL",
        help="Send a sample to a language model's server, which drafts the groups. "
        "A key is taken from DOCMINING_ASSISTANT_KEY.",
    ),
    click.option("--assistant-model", metavar="NAME", help="The model on that server."),
    click.option("--wish", metavar="TEXT", help="Tell the assistant in a sentence how to sort."),
    click.option("--second-round", is_flag=True, help="Also send the assistant the documents that stay doubtful."),
)


def cluster_options(command: Command) -> Command:
    """Give a command the parameters that `run_clustering` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_clustering(options: dict[str, Any], tables: bool = True) -> Result:
    from docmining.parallel import keep_freed_memory, start_early

    if _needs_workers(options["inputs"]):
        start_early("docmining.vectors.batches")
    _put_off_numpy_tools()
    from docmining.pipeline import keep, place_in_saved
    from docmining.reports import check_model_output, check_outputs

    keep_freed_memory()
    saved = _saved_input(options)
    _check_together(options, saved)
    assistant = _chosen_assistant(options)
    sources = [] if saved else [*options["inputs"], *filter(None, [options["urls"], options["examples"]])]
    check_outputs(options["outputs"], sources, options["force"])
    if options["save"]:
        check_model_output(options["save"], sources, options["force"])
    if options["result"] and not saved:
        documents = _documents(options, tables)
        with progress_bar() as progress:
            return place_in_saved(documents, options["result"], options["save"], options["force"], progress)
    result = _reopened(saved, options) if saved else _clustered(options, tables)
    if options["names"]:
        result = result.with_names(options["names"]).renumbered()
    if assistant:
        result = _consulted(result, assistant, options)
    if options["save"]:
        with progress_bar() as progress:
            keep(result, options["save"], options["force"], progress)
    return result


def _needs_workers(inputs: Collection[str]) -> bool:
    """A glance at the folders. Where it misses the need, the workers only start a little later."""
    names = (name for path in inputs for _, _, found in os.walk(path) for name in found)
    return any(at == _MANY_FILES or name.lower().endswith((".doc", ".docx", ".pdf")) for at, name in enumerate(names))


def _saved_input(options: dict[str, Any]) -> str | None:
    """The saved result, if it is all that there is to read."""
    from docmining.reading.own_outputs import RESULT_SUFFIX

    inputs = options["inputs"]
    if options["urls"] or len(inputs) + bool(options["result"]) != 1:
        return None
    return options["result"] or (inputs[0] if inputs[0].lower().endswith(RESULT_SUFFIX) else None)


def _documents(options: dict[str, Any], tables: bool) -> Reading:
    written = [*options["outputs"], options["save"], options["result"]]
    return read_inputs(options["inputs"], options["urls"], options["text_column"], written, tables=tables)


def _clustered(options: dict[str, Any], tables: bool) -> Result:
    from docmining.pipeline import cluster

    documents = _documents(options, tables)
    examples = options["examples"] and read_examples(
        options["examples"], options["label_column"], options["text_column"]
    )
    passed = {name: options[name] for name in (*_GROUPING, "seeded", "semantic")}
    with progress_bar() as progress:
        return cluster(documents, stop_words=_stop_words(options), examples=examples, progress=progress, **passed)


def _reopened(path: str, options: dict[str, Any]) -> Result:
    """As it was saved, unless an option asks for other groups."""
    from docmining.result import load

    result = load(path)
    if not _is_given(*_GROUPING, "stop_words"):
        return result
    passed = {name: options[name] for name in _GROUPING}
    with progress_bar() as progress:
        return result.regrouped(stop_words=_stop_words(options) or None, progress=progress, **passed).renumbered()


def _stop_words(options: dict[str, Any]) -> Collection[str]:
    from docmining.language.wordlists import parse_terms

    return parse_terms(",".join(options["stop_words"]))


def _put_off_numpy_tools() -> None:
    """Load numpy's unused parts lazily. scipy touches every name in numpy, which would import them on every run."""
    import numpy

    for name in {"f2py", "polynomial", "testing"} - vars(numpy).keys():
        spec = find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = vars(numpy)[name] = module_from_spec(spec)
            spec.loader.exec_module(vars(numpy)[name])


def _check_together(options: dict[str, Any], saved: str | None) -> None:
    if options["label_column"] and not options["examples"]:
        raise click.UsageError(_("--label-column names a column of the examples, so it needs --examples."))
    if saved and _is_given(*_READING):
        raise click.UsageError(
            _("That option needs the documents to be read again. Name them, and not the saved result.")
        )
    if (
        not saved
        and options["result"]
        and _is_given(*_GROUPING, "stop_words", "examples", "names", "seeded", "semantic", "assistant")
    ):
        raise click.UsageError(_("--result keeps the groups as they are, so it takes no option that shapes groups."))


def _is_given(*names: str) -> bool:
    source = click.get_current_context().get_parameter_source
    return any(source(name) is ParameterSource.COMMANDLINE for name in names)


@click.command("cluster")
@cluster_options
def command(**options: Any) -> None:
    """Sort documents into titled groups.

    INPUT is a file, a folder, a zip or a link. A table named directly has one document a row.

    A saved .dresult file is reported, or grouped anew with -k, without reading its documents again.
    """
    deliver(run_clustering(options), options["outputs"], options["language"], options["force"], options["by"])


def _chosen_assistant(options: dict[str, Any]) -> Assistant | None:
    """Call before the documents are read, so that a mistake costs no wait."""
    if not options["assistant"]:
        if options["assistant_model"] or options["wish"] or options["second_round"]:
            raise click.UsageError(_("--assistant-model, --wish and --second-round need --assistant."))
        return None
    if options["k"]:
        raise click.UsageError(_("The assistant chooses the number of groups. Leave out -k, or say it in --wish."))
    from docmining.assistant.chat import Assistant

    return Assistant(options["assistant"], options["assistant_model"] or "")


def _consulted(result: Result, assistant: Assistant, options: dict[str, Any]) -> Result:
    """At a terminal, show what will be sent and ask first. In a script, giving --assistant counts as consent."""
    wish = options["wish"] or ""
    if sys.stdin.isatty() and sys.stderr.isatty():
        click.echo(result.prompt(wish) + "\n", err=True)
        click.confirm(_("Send this to {address}?").format(address=assistant.url), abort=True, err=True)
    with progress_bar() as progress:
        result = result.with_assistant(assistant, wish, second_round=options["second_round"], progress=progress)
    return result.renumbered()
