"""A single HTML file with the figures, which runs no script and fetches nothing."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from markupsafe import Markup

from docmining.reports import figures
from docmining.reports.content.breakdowns import reported_breakdowns
from docmining.reports.content.findings import Findings, explain_counts, findings_of, findings_outline
from docmining.reports.content.method_tables import best_trial, comparison_outline
from docmining.reports.content.outline import LONGEST_TEXT, other_columns, outline, skipped_runs, skipped_table
from docmining.reports.drawing import style_sheet, template
from docmining.reports.figures.document_map import namer
from docmining.reports.formatting import GENERATOR, Reportable, Sorted, Translate, printable, shorten
from docmining.values.comparisons import Comparison
from docmining.values.results import TONES, Grouping

MOST_LISTED = 50_000  # documents; browsers struggle with more


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    style = Markup("\n".join(map(style_sheet, ("figures.css", "report.css"))))
    if found := findings_of(result, translate):
        name, values = "findings", _findings(result, found, translate, by)
    elif isinstance(result, Sorted):
        name, values = "report", _sorted(result, translate, by)
    else:
        name, values = "comparison", _compared(result, translate)
    skipped = skipped_table(skipped_runs(result.skipped), translate)
    page = template(name, translate, generator=GENERATOR, style=style, skipped=skipped, **values)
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


def _findings(result: Reportable, found: Findings, _: Translate, by: Sequence[str] | None) -> dict[str, Any]:
    tagging = found.tagging
    quota = MOST_LISTED // len(TONES) // len(found.topics)

    def listed(topic: int | None, tone: int) -> list[tuple[str, str, str]]:
        """The text, name and other columns of the most typical."""
        rows = tagging.having(topic, tone)
        typical = (tagging.columns.documents[row] for row in rows[np.argsort(-tagging.fits[rows])[:quota]])
        return [(shorten(one.text, LONGEST_TEXT), one.name, other_columns(one, _)) for one in typical]

    return {
        "view": findings_outline(result, found, _),
        "found": found,
        "note": explain_counts(_),
        "listed": listed,
        "terms": {group.id: group.terms for group in tagging.groups},
        "figures": {one.title: one.figure(translate=_) for one in reported_breakdowns(tagging, by, _)},
    }


def _sorted(result: Sorted, _: Translate, by: Sequence[str] | None) -> dict[str, Any]:
    view = outline(result, _)
    quota = view.quota(MOST_LISTED)
    anchors: dict[str, str] = {}  # each listed document's row; a copy shares that of its original
    for entry in (entry for section in view.sections for part in section.parts(_) for entry in part.entries[:quota]):
        for document in entry.document, *entry.copies:
            anchors[document.name] = anchors.get(entry.document.name, f"d{len(anchors)}")
    drawn = {one.title: one.figure(translate=_) for one in reported_breakdowns(view, by, _)}
    drawn |= _figures(result, anchors, _) if isinstance(result, Grouping) else {}
    return {"view": view, "quota": quota, "anchors": anchors, "figures": drawn}


def _figures(result: Grouping, anchors: dict[str, str], _: Translate) -> dict[str, Markup]:
    documents = result.documents

    def link(row: int) -> str:
        return "#" + anchors.get(documents[row].name, f"g{documents[row].group}")

    drawn = {_("Map"): figures.map_of(result, link, "#g{}".format, _)}
    if result.tree:
        membership = np.array([-1 if document.group is None else document.group for document in documents])
        drawn[_("Tree")] = figures.dendrogram(
            result.tree, membership, result.groups, namer(result, _), link, "#g{}".format, translate=_
        )
    if result.choice:
        drawn[_("Number of groups")] = figures.choice_chart(result.choice, translate=_)
    return drawn
