"""The pages with figures, which the offline report shares: the map, breakdowns, the tree and the comparison."""

from typing import Any

import numpy as np
from flask import get_template_attribute, redirect, request, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response

from docmining import reports
from docmining.reports import figures
from docmining.reports.drawing import Lookup
from docmining.translations import translations
from docmining.values.arrangement import UNGROUPED
from docmining.web.context import here, require_kind
from docmining.web.language import gettext, language
from docmining.web.pages import lists
from docmining.web.pages.frame import get, show
from docmining.workspace import exporting, method_trials, review
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import comment_topics
from docmining.workspace.queries import browsing
from docmining.workspace.queries.facets import facets
from docmining.workspace.queries.group_lists import current_run, shown_groups, tree


@get("/collections/<collection>/map")
def document_map(collection: Collection) -> str | Response:
    require_kind(collection, "groups")
    now, groups = snapshot(collection), list(shown_groups(collection).values())
    if not groups:
        return redirect(url_for("pages.overview"))
    state = now.file, now.ids.tobytes(), now.groups.tobytes(), now.subgroups.tobytes()  # a new title moves no dot
    points = collection.remember(
        "points", state, lambda: figures.map_points(now.result.vectors, now.groups, now.subgroups)
    )
    figure = figures.document_map(points, now.groups, groups, *_lookups(collection), gettext, now.subgroups)
    return show("map", figure=figure)


@get("/collections/<collection>/breakdown")
def breakdown(collection: Collection) -> str:
    columns = facets(collection).columns
    if (column := request.args.get("by", next(iter(columns), None))) is None:
        return show("breakdown", figure=None)
    is_grouped, translate = collection["kind"] == "groups", translations(language()).gettext
    state = collection["revision"], tuple(review.choices(collection).values()), column, language()
    tagging = comment_topics.tagging(collection)
    counted = collection.remember(
        "breakdown", state, lambda: reports.breakdown(tagging or exporting.as_sorted(collection), column, translate)
    )
    titles, ids = dict(counted.groups), {} if tagging else exporting.ids_by_number(collection)

    def link(number: int | None, value: str) -> str:
        where: dict[str, Any] = {lists.argument(counted.column): value}
        if is_grouped:
            return url_for("pages.group", group=UNGROUPED if number is None else ids.get(number, number), **where)
        return url_for("pages.overview", **where | ({"unsure": 1} if number is None else {"category": titles[number]}))

    return show("breakdown", column=counted.column, figure=counted.figure(link, gettext))


@get("/collections/<collection>/tree")
def tree_page(collection: Collection) -> str | Response:
    if (stored := tree(collection)) is None:
        return redirect(url_for("pages.overview"))
    now, groups = snapshot(collection), list(shown_groups(collection).values())
    current, most = len(groups), len(stored.merges) + 1
    cut = min(max(request.args.get("cut", current, int), 1), most)
    name, link, group_link = _lookups(collection)
    figure = figures.dendrogram(stored, now.groups, groups, name, link, group_link, cut, lambda k: here(cut=k), gettext)
    return show(
        "tree", figure=figure, cut=cut, current=current, most=most, unseen=int(np.count_nonzero(now.leaves < 0))
    )


@get("/collections/<collection>/regroup")
def regroup(collection: Collection) -> str:
    require_kind(collection, "groups")
    choice = current_run(collection).choice
    chart = choice and figures.choice_chart(choice, lambda k: here(k=k), gettext)
    return show("regroup", figure=chart, k=request.args.get("k", type=int))


@get("/collections/<collection>/compare")
def comparison(collection: Collection) -> str:
    require_kind(collection, "groups")
    sources = method_trials.label_sources(collection)
    if (latest := method_trials.latest(collection)) is None:
        return show("compare", comparison=None, label_sources=sources, labels=None)
    found, options = latest
    adopt = get_template_attribute("macros/forms.html", "adopt")
    return show(
        "compare",
        comparison=found,
        label_sources=sources,
        labels=options.labels,
        table=figures.scores_table(found, lambda trial: Markup(adopt(trial.method, found.k, options)), gettext),
        bars=figures.score_bars(found, gettext),
        curves=figures.curve_charts(found, gettext),
        confusions={t.method: figures.confusion_table(found, t, gettext) for t in found.trials if found.labels},
    )


def _lookups(collection: Collection) -> tuple[Lookup, Lookup, Lookup]:
    """A document's title and link by its row, and a group's link by its id."""
    ids, titles = snapshot(collection).ids, browsing.all_titles(collection)
    documents = url_for("pages.document", document=0).removesuffix("0")  # url_for is too slow for thousands of dots
    partly = set(facets(collection).read_in_part)

    def title(row: int) -> str:
        return f"{titles[row]} ({gettext('Read in part')})" if ids[row] in partly else titles[row]

    return title, lambda row: f"{documents}{ids[row]}", lambda id: url_for("pages.group", group=id)
