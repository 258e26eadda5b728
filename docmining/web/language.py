"""The reader's language: from the browser, unless they have used the switch."""

import time
from datetime import datetime

from flask import Flask, redirect, request
from werkzeug.wrappers import Response

from docmining.messages import WORDINGS, Message
from docmining.reports.formatting import number as write_number
from docmining.translations import LANGUAGES, translations
from docmining.web.security import local_path

_COOKIE = "docmining-language"


def language() -> str:
    if request.cookies.get(_COOKIE) in LANGUAGES:
        return request.cookies[_COOKIE]
    wanted = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((tag for tag in wanted if tag in LANGUAGES), "en")


def gettext(text: str, **values: object) -> str:
    """Translate, and fill in any values. The outcome is plain text, which the templates escape."""
    return _fill(translations(language()).gettext(text), values)


def ngettext(one: str, many: str, count: int, **values: object) -> str:
    return _fill(translations(language()).ngettext(one, many, count), values | {"count": count})


def number(value: float, places: int = 0) -> str:
    return write_number(value, gettext, places)


def worded(message: Message) -> str:
    return _fill(gettext(WORDINGS[message.code]), dict(message.params))


def moment(seconds: float | None = None) -> str:
    when = datetime.fromtimestamp(time.time() if seconds is None else seconds)
    return when.strftime("%d/%m/%Y %H:%M" if language() == "vi" else "%Y-%m-%d %H:%M")


def collection_name(name: str, created: float) -> str:
    """A collection has no name of its own until its documents have been read, and sometimes not then."""
    return name or gettext("Documents of {time}", time=moment(created))


def day(date: str) -> str:
    """An ISO date as the reader writes it."""
    return "/".join(reversed(date.split("-"))) if language() == "vi" else date


def _fill(text: str, values: dict[str, object]) -> str:
    return text.format_map({k: number(v) if isinstance(v, int) else v for k, v in values.items()}) if values else text


def install(app: Flask) -> None:
    app.jinja_env.globals |= {
        "_": gettext,
        "ngettext": ngettext,
        "language": language,
        "languages": LANGUAGES,
        "collection_name": collection_name,
    }
    app.jinja_env.filters |= {"number": number, "worded": worded, "moment": moment, "day": day}

    @app.get(f"/language/<any({', '.join(LANGUAGES)}):code>")
    def switch_language(code: str) -> Response:
        response = redirect(local_path(request.args.get("next")))
        response.set_cookie(_COOKIE, code, 365 * 24 * 3600, httponly=True, samesite="Lax")
        return response
