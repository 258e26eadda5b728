"""The language that the terminal speaks: the one named with --language, or else the system's."""

import locale
import os
import sys
from collections.abc import Callable
from itertools import pairwise

import click

from docmining.translations import LANGUAGES, translations


def system_language() -> str:
    """Windows names it "Vietnamese_Vietnam", and other systems "vi_VN"."""
    named = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "vi" if (named or locale.setlocale(locale.LC_CTYPE)).lower().startswith("vi") else "en"


def terminal_gettext() -> Callable[[str], str]:
    """It reads the arguments itself, since a failure is told after click has finished with them."""
    words = (word for argument in sys.argv for word in argument.split("=", 1))
    named = [value for option, value in pairwise(words) if option == "--language" and value in LANGUAGES]
    return translations(named[-1] if named else system_language()).gettext


language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    default=system_language,
    help="The language of the messages, and of the files and folders that are written. [default: the system's]",
)
