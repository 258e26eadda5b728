"""Plots of a score against the number of groups."""

import math
from collections.abc import Mapping

from markupsafe import Markup

from docmining.reports.common import Translate
from docmining.reports.figures.drawing import Lookup, template, ticks
from docmining.reports.outline import explain_choice
from docmining.values.results import Choice


def choice_chart(choice: Choice, link: Lookup | None = None, translate: Translate = str) -> Markup:
    """Draw the evidence for a chosen number of groups. `link` is called with each number that was tried."""
    _ = translate
    caption = explain_choice(choice, _) + " " + _("A higher score means a clearer division.")
    return score_chart(_("Score"), {"": choice.scores}, caption, choice.k, link, translate)


def score_chart(
    title: str,
    series: Mapping[str, Mapping[int, float]],
    caption: str = "",
    mark: int | None = None,
    link: Lookup | None = None,
    translate: Translate = str,
) -> Markup:
    """Draw a line for each named series of scores by number of groups, and a dashed line at `mark` groups."""
    series = {name: {k: v for k, v in sorted(line.items()) if math.isfinite(v)} for name, line in series.items()}
    ks = [k for line in series.values() for k in line]
    scores = [score for line in series.values() for score in line.values()]
    if not scores:
        return Markup()
    left, right = _padded(min(ks), max(ks), 0.03)
    bottom, top = _padded(min(scores), max(scores), 0.1)
    y_ticks, places = ticks(bottom, top)
    return template(
        "chart",
        translate,
        title=title,
        caption=caption,
        series=series,
        across=lambda k: (k - left) / (right - left),
        down=lambda score: (top - score) / (top - bottom),
        x_ticks=ticks(min(ks), max(ks), 8, least_step=1)[0],
        y_ticks=y_ticks,
        places=places,
        mark=mark if mark is not None and left < mark < right else None,
        link=link,
    )


def _padded(low: float, high: float, share: float) -> tuple[float, float]:
    margin = share * (high - low) or 0.5
    return low - margin, high + margin
