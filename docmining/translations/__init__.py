"""The product's wordings in other languages. Each is a folder of gettext .po files, read with no build step."""

import gettext
import io
from functools import cache
from importlib.resources import files

LANGUAGES = {"vi": "Tiếng Việt", "en": "English"}  # the source is in English


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Return the catalogue of one of LANGUAGES. Its `gettext` is the `translate` that reports and messages take."""
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    parts = sorted((files(__name__) / language).iterdir(), key=lambda part: part.name)
    write_mo(compiled, read_po(io.BytesIO(b"\n".join(part.read_bytes() for part in parts))))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def ungrouped_names() -> set[str]:
    """What the documents without a group are listed under, in every language."""
    return in_every_language("Ungrouped")


def in_every_language(wording: str) -> set[str]:
    return {translations(language).gettext(wording) for language in LANGUAGES}
