"""A breakdown as stacked bars above its table."""

from collections.abc import Callable

from markupsafe import Markup

from docmining.reports.common import Translate, printable
from docmining.reports.counts import Counts
from docmining.reports.figures.bars import breakdown_bars
from docmining.reports.figures.drawing import style_sheet, template


def breakdown_figure(
    breakdown: Counts, link: Callable[[int | None, str], str] | None = None, translate: Translate = str
) -> Markup:
    """`link` is called for each count, with its group's id and its value as `column_values` gives it."""
    bars = breakdown_bars(breakdown)
    totals = [sum(counts) for counts in zip(*(series.counts for series in bars.series), strict=True)]
    return template("breakdown", translate, breakdown=breakdown, bars=bars, totals=totals, link=link)


def standalone_breakdown(breakdown: Counts) -> str:
    page = Markup(
        '<style>{}</style><div style="background: #fff; width: 860px; max-width: 100%; padding: 12px">{}</div>'
    )
    return printable(str(page.format(Markup(style_sheet("figures.css")), breakdown_figure(breakdown))))
