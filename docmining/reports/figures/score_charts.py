"""The figures of scores: against the number of groups, and in a comparison of methods."""

import math
from collections.abc import Callable, Mapping

from markupsafe import Markup

from docmining.reports.content.method_tables import confusion, explain_measures, measures
from docmining.reports.content.outline import explain_choice
from docmining.reports.drawing import Lookup, template, ticks
from docmining.reports.formatting import Translate, method_name
from docmining.values.comparisons import Comparison, Trial
from docmining.values.results import Choice

_MOST_CONFUSED = 80  # rows, and columns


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


def scores_table(
    comparison: Comparison, action: Callable[[Trial], Markup] | None = None, translate: Translate = str
) -> Markup:
    """A row for each method, with the best of each score marked. `action` fills a last cell, as with a button."""
    return template(
        "scores",
        translate,
        trials=comparison.trials,
        measures=[(measure, measure.best(comparison.trials)) for measure in measures(comparison, translate)],
        caption=explain_measures(comparison, translate),
        action=action,
    )


def score_bars(comparison: Comparison, translate: Translate = str) -> Markup:
    """Rank the methods by silhouette, by NMI if there are labels, and by time."""
    _ = translate
    plots = {
        measure.heading: [(method_name(t.method, _), measure.of(t.scores)) for t in comparison.trials]
        for measure in measures(comparison, _)
        if measure.key in ("silhouette", "nmi")
    }
    ranked = {
        title: sorted(((method, value) for method, value in bars if value is not None), key=lambda bar: -bar[1])
        for title, bars in plots.items()
    }
    ranked[_("Seconds")] = sorted(
        ((method_name(t.method, _), t.seconds) for t in comparison.trials), key=lambda bar: bar[1]
    )
    return template("bars", _, plots={title: bars for title, bars in ranked.items() if bars})


def curve_charts(comparison: Comparison, translate: Translate = str) -> Markup:
    """Plot each score against the number of groups, with a line for each method that has a curve."""
    _ = translate
    charts = []
    for measure in measures(comparison, _):
        series = {
            method_name(method, _): {
                k: value for k, scores in curve.items() if (value := measure.of(scores)) is not None
            }
            for method, curve in comparison.curves.items()
        }
        way = _("higher is better") if measure.higher_is_better else _("lower is better")
        charts.append(score_chart(f"{measure.heading} ({way})", series, mark=comparison.k, translate=_))
    return Markup('<div class="figure-grid">{}</div>').format(Markup().join(charts)) if any(charts) else Markup()


def confusion_table(comparison: Comparison, trial: Trial, translate: Translate = str) -> Markup:
    """Show how many documents of each label are in each of a trial's groups. Empty without labels."""
    counts = confusion(comparison, trial, translate)
    return template("confusion", translate, confusion=counts, most=_MOST_CONFUSED) if counts else Markup()
