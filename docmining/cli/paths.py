"""Paths as they arrive from the shells of Windows, which expand neither ~ nor wildcards."""

import glob
import os

import click

from docmining.cli.language import gettext as _


def typed_path(text: str) -> str:
    """The type of every parameter that names a file or a folder."""
    if not text:
        raise click.BadParameter(_("The name is empty."))
    if os.path.lexists(text) or "://" in text:
        return text
    # Windows takes the end of "My files\\" for a quotation mark inside the name, which then swallows what follows.
    if text.count('"') == 1 and '" ' in text:
        told = _("{text} runs on past its name. Leave out the \\ before the closing quotation mark.")
        raise click.BadParameter(told.format(text=text))
    return os.path.expanduser(text.removesuffix('"') if text.count('"') == 1 else text)


def expand_wildcards(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Brackets are common in names, so only * and ? count. A pattern that matches nothing is left to be reported."""
    if not any(sign in path for path in paths for sign in "*?"):
        return paths
    from docmining.reading.listing import is_hidden

    def matches(path: str) -> list[str]:
        return [] if os.path.lexists(path) or "://" in path else sorted(glob.glob(path.replace("[", "[[]")))

    found = ([one for one in matches(path) if not is_hidden(os.path.basename(one))] or [path] for path in paths)
    return tuple(path for some in found for path in some)
