"""The product's wordings in other languages. Each is one gettext .po file here, read as it is, with no build step."""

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
    with (files(__name__) / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
