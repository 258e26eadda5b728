"""What all of a collection's pages share."""

from typing import Any

from flask import Blueprint, g, render_template

from docmining.values.arrangement import UNGROUPED
from docmining.web import notices
from docmining.web.context import runner, workspace
from docmining.workspace import review, store
from docmining.workspace.adding import rereading, sites, table_sources, uploads
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import history, registering
from docmining.workspace.queries import browsing
from docmining.workspace.queries.facets import facets
from docmining.workspace.queries.group_lists import current_run, every_group, parents, shown_groups, size_of

blueprint = Blueprint("pages", __name__)
get = blueprint.get


def show(template: str, **values: Any) -> str:
    """Render one of a collection's pages, with what their shared frame needs."""
    collection: Collection = g.collection
    unfinished = runner().unfinished(collection)
    notices.announce(collection, unfinished)
    unfinished = [job for job in unfinished if not (job.kind == "erase" and job.is_active)]  # nothing waits for that
    return render_template(
        f"collection/{template}.html",
        collection=collection,
        size=collection.size(),
        is_grouped=collection["kind"] == "groups",
        groups=shown_groups(collection),
        has_topics=any(group.role for group in shown_groups(collection).values()),
        every_group=every_group(collection),
        parents=parents(collection),
        ungrouped=size_of(collection, UNGROUPED),
        facets=facets(collection),
        suggested_office=lambda: registering.suggested_office(collection),
        run=current_run(collection),
        jobs=unfinished,
        is_busy=any(job.is_active for job in unfinished),
        progress={job.id: runner().progress(collection.id, job.id) for job in unfinished},
        received={job.id: uploads.received(collection, job.id) for job in unfinished},
        is_recognising=bool(rereading.unfinished_scans(collection)),
        last_edit=next(iter(history.edits(collection, 1)), None),
        count_followers=lambda: len(review.followers(collection)),  # only a notice needs it, and it takes a moment
        has_comparison=collection["comparison IS NOT NULL"],
        skipped_count=browsing.count_skipped(collection),
        waiting_scans=rereading.count_waiting_scans(collection),
        tables=table_sources.listed(collection),
        whole_tables=table_sources.read_whole(collection),
        sites=sites.followed(collection),
        failed_sites=sites.failures(collection),
        proposed_name=browsing.proposed_name(collection),
        dependants=store.users_of(workspace(), collection.id),
        **values,
    )
