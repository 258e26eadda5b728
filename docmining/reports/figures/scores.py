"""The figures of a comparison of methods."""

from collections.abc import Callable

from markupsafe import Markup

from docmining.reports.common import Translate, method_name
from docmining.reports.comparison import confusion, explain_measures, measures
from docmining.reports.figures.charts import score_chart
from docmining.reports.figures.drawing import template
from docmining.values.comparisons import Comparison, Trial

_MOST_CONFUSED = 80  # rows, and columns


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
