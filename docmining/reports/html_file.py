"""A single HTML file with the figures, which runs no script and fetches nothing."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from markupsafe import Markup

from docmining.reports import figures
from docmining.reports.common import GENERATOR, Reportable, Sorted, Translate, printable
from docmining.reports.comparison import best_trial, comparison_outline
from docmining.reports.figures.drawing import template
from docmining.reports.outline import outline
from docmining.reports.tables import skipped_table
from docmining.values.results import Grouping
from docmining.vectors.map import layout

if TYPE_CHECKING:
    from docmining.comparing import Comparison

MOST_LISTED = 50_000  # documents; browsers struggle with more


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    sheets = (files("docmining.static") / sheet for sheet in ("figures.css", "report.css"))
    style = Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets))
    if isinstance(result, Sorted):
        name, values = "report", _sorted(result, translate)
    else:
        name, values = "comparison", _compared(result, translate)
    page = template(
        name, translate, generator=GENERATOR, style=style, skipped=skipped_table(result, translate), **values
    )
    stream.write(printable(page).encode())


def _compared(comparison: Comparison, _: Translate) -> dict[str, Any]:
    drawn = {
        _("Methods"): figures.scores_table(comparison, translate=_),
        _("Ranking"): figures.score_bars(comparison, _),
        _("Scores by number of groups"): figures.curve_charts(comparison, _),
        _("Number of groups"): comparison.choice and figures.choice_chart(comparison.choice, translate=_),
    }
    trials = comparison.trials if comparison.labels else ()
    return {
        "view": comparison_outline(comparison, _),
        "figures": drawn,
        "confusions": {trial.method: figures.confusion_table(comparison, trial, _) for trial in trials},
        "best": trials and best_trial(comparison).method,
    }


def _sorted(result: Sorted, translate: Translate) -> dict[str, Any]:
    view = outline(result, translate)
    quota = view.quota(MOST_LISTED)
    anchors: dict[str, str] = {}  # each listed document's row; a copy shares that of its original
    for entry in (entry for section in view.sections for entry in section.entries[:quota]):
        for document in entry.document, *entry.copies:
            anchors[document.name] = anchors.get(entry.document.name, f"d{len(anchors)}")
    drawn = _figures(result, anchors, translate) if isinstance(result, Grouping) else {}
    return {"view": view, "quota": quota, "anchors": anchors, "figures": drawn}


def _figures(result: Grouping, anchors: dict[str, str], _: Translate) -> dict[str, Markup]:
    documents = result.documents
    membership = np.array([-1 if document.group is None else document.group for document in documents])

    def name(row: int) -> str:
        return f"{documents[row].title} ({documents[row].name})" if documents[row].title else documents[row].name

    def link(row: int) -> str:
        return "#" + anchors.get(documents[row].name, f"g{documents[row].group}")

    shared = membership, result.groups, name, link, "#g{}".format
    drawn = {}
    if result.vectors is not None:
        drawn[_("Map")] = figures.document_map(layout(result.vectors, membership), *shared, translate=_)
    if result.tree:
        drawn[_("Tree")] = figures.dendrogram(result.tree, *shared, translate=_)
    if result.choice:
        drawn[_("Number of groups")] = figures.choice_chart(result.choice, translate=_)
    return drawn
