"""What the figures share: colours, axes and the templates."""

import math
import re
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from docmining.reports.formatting import Translate, colour_class, method_name, number, percent

Lookup = Callable[[int], str]


def rgb(shade: str) -> str:
    """The colour that a CSS class sets, as #rrggbb, for files that have no style sheet."""
    return _colours()[shade]


def style_sheet(name: str) -> str:
    return (files("docmining.static") / name).read_text("utf-8")


@cache
def _colours() -> dict[str, str]:
    return dict(re.findall(r"\.([\w-]+) \{ --colour: (#\w+);", style_sheet("figures.css")))


def ticks(low: float, high: float, most: int = 5, least_step: float = 0) -> tuple[list[float], int]:
    """Return round values from `low` to `high`, and the decimal places that tell them apart."""
    rough = max((high - low) / most, least_step, 1e-6)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    values = [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return values, max(0, -math.floor(math.log10(step) + 1e-9))


def _length(share: float) -> str:
    return f"{100 * share:.2f}%"


def template(name: str, translate: Translate, /, **values: Any) -> Markup:
    """Fill in one of templates/reports. Every value is escaped."""
    page = _templates().get_template(f"{name}.html")
    helpers: dict[str, Callable[..., str]] = {"number": number, "share": percent, "method_name": method_name}
    return Markup(page.render(values | {key: partial(one, _=translate) for key, one in helpers.items()}, _=translate))


@cache
def _templates() -> jinja2.Environment:
    folder = files("docmining.templates") / "reports"
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _length, "colour": colour_class, "rgb": rgb}
    return environment
