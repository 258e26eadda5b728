"""A single HTML file with the figures, which runs no script and fetches nothing."""

from importlib.resources import files
from typing import Any, BinaryIO

import numpy as np
from markupsafe import Markup

from docmining.records import Result
from docmining.reports import figures
from docmining.reports.common import GENERATOR, Reportable, Translate, printable
from docmining.reports.figures.drawing import template
from docmining.reports.outline import outline
from docmining.reports.tables import skipped_table
from docmining.vectors.map import layout

MOST_LISTED = 50_000  # documents; browsers struggle with more


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    view = outline(result, translate)
    quota = view.quota(MOST_LISTED)
    anchors: dict[str, str] = {}  # each listed document's row; a copy shares that of its original
    for entry in (entry for section in view.sections for entry in section.entries[:quota]):
        for document in entry.document, *entry.copies:
            anchors[document.name] = anchors.get(entry.document.name, f"d{len(anchors)}")
    drawn = _figures(result, anchors, translate) if isinstance(result, Result) else {}
    page = _page("report", result, view.title, translate, view=view, quota=quota, anchors=anchors, figures=drawn)
    stream.write(printable(page).encode())


def _page(name: str, result: Reportable, title: str, translate: Translate, **values: Any) -> str:
    sheets = (files("docmining.static") / sheet for sheet in ("figures.css", "report.css"))
    style = Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets))
    skipped = skipped_table(result, translate)
    return str(template(name, translate, title=title, generator=GENERATOR, style=style, skipped=skipped, **values))


def _figures(result: Result, anchors: dict[str, str], _: Translate) -> dict[str, Markup]:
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
    return {heading: figure for heading, figure in drawn.items() if figure}
