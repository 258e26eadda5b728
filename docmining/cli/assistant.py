"""The options that let a language model draft the groups."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from docmining.cli.language import gettext as _
from docmining.cli.outputs import progress_bar

if TYPE_CHECKING:
    from docmining.assistant.chat import Assistant
    from docmining.result import Result

ASSISTANT_OPTIONS = (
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


def chosen_assistant(options: dict[str, Any]) -> Assistant | None:
    """Call before the documents are read, so that a mistake costs no wait."""
    if not options["assistant"]:
        if options["assistant_model"] or options["wish"] or options["second_round"]:
            raise click.UsageError(_("--assistant-model, --wish and --second-round need --assistant."))
        return None
    if options["k"]:
        raise click.UsageError(_("The assistant chooses the number of groups. Leave out -k, or say it in --wish."))
    from docmining.assistant.chat import Assistant

    return Assistant(options["assistant"], options["assistant_model"] or "")


def consulted(result: Result, assistant: Assistant, options: dict[str, Any]) -> Result:
    """Someone at a terminal is shown what will be sent, and asked. In a script, the option is their word."""
    wish = options["wish"] or ""
    if sys.stdin.isatty() and sys.stderr.isatty():
        click.echo(result.prompt(wish) + "\n", err=True)
        click.confirm(_("Send this to {address}?").format(address=assistant.url), abort=True, err=True)
    with progress_bar() as progress:
        result = result.with_assistant(assistant, wish, second_round=options["second_round"], progress=progress)
    return result.renumbered()
