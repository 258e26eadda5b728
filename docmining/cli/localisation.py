"""The language that the terminal speaks: the one named with --language, or else the system's."""

import locale
import os
import sys
from collections.abc import Callable
from itertools import pairwise

import click

from docmining.translations import LANGUAGES, translations


def terminal_language() -> str:
    """It reads the arguments itself, since help and failures are told before click has parsed them, or after."""
    words = (word for argument in sys.argv for word in argument.split("=", 1))
    named = [value for option, value in pairwise(words) if option == "--language" and value in LANGUAGES]
    return named[-1] if named else _system_language()


def _system_language() -> str:
    """Windows names it "Vietnamese_Vietnam", and other systems "vi_VN"."""
    named = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "vi" if (named or locale.setlocale(locale.LC_CTYPE)).lower().startswith("vi") else "en"


def gettext(text: str) -> str:
    return translations(terminal_language()).gettext(text)


def translate_help(command: click.Command, _: Callable[[str], str] = gettext) -> click.Command:
    paragraphs = (" ".join(paragraph.split()) for paragraph in (command.help or "").split("\n\n"))
    command.help = "\n\n".join(map(_, paragraphs))
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = _(option.help)
    return command


def translate_click() -> None:
    """Click asks Python's default catalogue for its own wordings, and that can only be a compiled file on disk."""
    catalogue = translations(terminal_language())
    modules = click.core, click.decorators, click.exceptions, click.formatting, click.parser, click.termui, click.types
    for module in modules:
        vars(module).update(_=catalogue.gettext, ngettext=catalogue.ngettext)


language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    default=terminal_language,
    help="The language of the messages, and of the files and folders that are written. [default: the system's]",
)
