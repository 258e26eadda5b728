"""The pages with figures, which the offline report shares: the map, the tree, the choice of k and the comparison."""

import numpy as np
from flask import Blueprint, get_template_attribute, redirect, request, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response

from docmining.reports import figures
from docmining.reports.figures.drawing import Lookup
from docmining.values.results import Tree
from docmining.vectors.map import layout
from docmining.web.context import here, require_kind
from docmining.web.language import gettext
from docmining.web.pages import show
from docmining.workspace import browsing, comparisons
from docmining.workspace.collection import Collection
from docmining.workspace.groups import current_run, merges, shown_groups
from docmining.workspace.snapshot import snapshot

blueprint = Blueprint("figures", __name__)
get = blueprint.get


@get("/collections/<collection>/map")
def document_map(collection: Collection) -> str:
    require_kind(collection, "groups")
    now = snapshot(collection)
    points = collection.remember("points", collection["revision"], lambda: layout(now.vectors, now.groups))
    groups = list(shown_groups(collection).values())
    return show("map", figure=figures.document_map(points, now.groups, groups, *_lookups(collection), gettext))


@get("/collections/<collection>/tree")
def tree(collection: Collection) -> str | Response:
    if (stored := merges(collection)) is None:
        return redirect(url_for("pages.overview"))
    now, groups = snapshot(collection), list(shown_groups(collection).values())
    run, most = current_run(collection), len(stored) + 1
    current = run.choice.k if run.choice else run.options.k or len(groups)
    cut = min(max(request.args.get("cut", current, int), 1), most)
    name, link, group_link = _lookups(collection)
    figure = figures.dendrogram(
        Tree(stored, now.leaves), now.groups, groups, name, link, group_link, cut, lambda k: here(cut=k), gettext
    )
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
    sources = comparisons.label_sources(collection)
    if (latest := comparisons.latest(collection)) is None:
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
    return titles.__getitem__, lambda row: f"{documents}{ids[row]}", lambda id: url_for("pages.group", group=id)
