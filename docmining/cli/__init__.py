"""The command line. Each command parses, calls the library and prints."""

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from docmining.cli.interrupts import heeding_ctrl_c
from docmining.cli.localisation import gettext as _
from docmining.cli.localisation import language_option, translate_click, translate_help
from docmining.errors import DocminingError, UsageError

COMMANDS = ("serve", "cluster", "organise", "categorise", "train", "compare", "text")
SPELLINGS = {"categorize": "categorise", "organize": "organise"}


class Commands(click.Group):
    """Finds each command in the module of its name. Those modules import the library only when they run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = SPELLINGS.get(cmd_name, cmd_name)
        return translate_help(import_module(f"docmining.cli.{name}").command) if name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="docmining")
@language_option
def docmining(language: str) -> None:
    """Sort Vietnamese documents into titled groups.

    Add --debug to any command to see the traceback of a failure.
    """


def main() -> None:
    # A job makes millions of objects and hardly any cycles, so looking for those, now or on exit, is wasted time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # loky's helper process frees the semaphores that a sudden end leaves behind, and would warn the user that it did.
    sys.warnoptions.append("ignore:resource_tracker")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # the locale's encoding may have no Vietnamese letters
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    try:
        with heeding_ctrl_c():
            translate_click()
            sys.exit(translate_help(docmining).main(arguments, prog_name="docmining", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        click.echo(f"docmining: {_explain(error)}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _explain(error: Exception) -> str:
    if isinstance(error, DocminingError):
        return error.message.text(_)
    if isinstance(error, click.Abort):
        return _("Stopped at your request.")
    if isinstance(error, MemoryError):
        return _("The computer ran out of memory. Close other programs, or give fewer documents.")
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    told = _("Unexpected {error}. Run again with --debug, and report what it prints.")
    return told.format(error=f"{type(error).__name__}: {error}")
