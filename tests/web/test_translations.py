"""A failure here prints the entries to paste into the .po file."""

import json
import re
from importlib.resources import files
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from docmining.cli import COMMANDS, docmining
from docmining.cli.localisation import translate_help
from docmining.messages import WORDINGS
from docmining.translations import LANGUAGES

PACKAGE, TEMPLATES = (Path(str(files(name))) for name in ("docmining", "docmining.templates"))
KEYWORDS = {"_": None, "gettext": None, "translate": None, "ngettext": (1, 2)}


def source_strings():
    """Each is a string, or a singular and a plural."""
    sources = [("python", path) for path in PACKAGE.rglob("*.py")]
    sources += [("jinja2.ext:babel_extract", path) for path in TEMPLATES.rglob("*.html")]
    found = [
        message
        for method, path in sorted(sources)
        for _, message, _, _ in extract_from_file(method, path, KEYWORDS, options={"silent": "false"})
    ]
    for command in docmining, *(docmining.get_command(None, name) for name in COMMANDS):
        translate_help(command, lambda text: found.append(text) or text)
    return list(dict.fromkeys([*found, *WORDINGS.values()]))


@pytest.fixture(scope="module", params=sorted(set(LANGUAGES) - {"en"}))
def catalogue(request):
    entries = []
    for path in (PACKAGE / "translations" / request.param).glob("*.po"):
        if path.name == "click.po":  # another program's wordings, which tests/test_cli.py tries out
            continue
        with path.open("rb") as stream:
            entries += [entry for entry in read_po(stream, abort_invalid=True) if entry.id and not entry.fuzzy]
    return {entry.id: entry.string[0] if entry.pluralizable else entry.string for entry in entries}


def as_entry(message):
    one, *many = (json.dumps(text, ensure_ascii=False) for text in ([message] if isinstance(message, str) else message))
    return f'msgid {one}\nmsgid_plural {many[0]}\nmsgstr[0] ""\n' if many else f'msgid {one}\nmsgstr ""\n'


def test_every_string_is_translated_and_none_is_left_over(catalogue):
    wanted = source_strings()
    assert "Sort into groups" in wanted
    assert "1,234.5" in wanted
    missing = [message for message in wanted if not catalogue.get(message)]
    assert not missing, "\n" + "\n".join(map(as_entry, missing))
    assert not catalogue.keys() - set(wanted)


def test_translations_keep_their_placeholders(catalogue):
    for source, translation in catalogue.items():
        original = source if isinstance(source, str) else source[1]
        assert set(re.findall("{.*?}", translation)) == set(re.findall("{.*?}", original)), source
