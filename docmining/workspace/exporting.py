"""A collection as the user has corrected it, in the library's records and in files."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from docmining import reports
from docmining.reports.common import Translate
from docmining.values.answers import Answer, Categorised
from docmining.values.documents import Document
from docmining.values.results import Grouping, Placement, Tree
from docmining.workspace import browsing, categorising
from docmining.workspace.collection import Collection
from docmining.workspace.documents import fields_of, origin_of, shown_ids
from docmining.workspace.groups import current_run, merges, shown_groups
from docmining.workspace.snapshot import snapshot
from docmining.workspace.store import Workspace

FORMATS = {**reports.MEDIA_TYPES, ".zip": "application/zip", ".dmodel": "application/octet-stream"}


def export(workspace: Workspace, collection: Collection, suffix: str, path: Path, translate: Translate) -> None:
    if suffix == ".dmodel":
        source = collection.id if collection["kind"] == "groups" else collection["source"]
        path.write_bytes(categorising.taught_model(workspace, source)[0].to_bytes())
        return
    with collection.reading():
        result = as_result(collection) if collection["kind"] == "groups" else as_categorised(collection)
    with path.open("wb") as stream:
        if suffix == ".zip":
            reports.zip_originals(result, stream, translate)
        else:
            reports.render(result, suffix, stream, translate)


def as_result(collection: Collection) -> Grouping:
    """Groups are numbered from 1, largest first, as in every report."""
    now, run, groups = snapshot(collection), current_run(collection), shown_groups(collection)
    numbers: dict[int | None, int] = {id: number for number, id in enumerate(groups, 1)}
    listed = browsing.describe(collection, now.ids.tolist())
    names: dict[int | None, str] = {document.id: document.name for document in listed}
    documents = tuple(
        Placement(
            *(Document(d.name, "", **extras), numbers.get(d.group), d.title, d.title_source, d.fit),
            duplicate_of=names.get(d.duplicate_of),
            second_group=numbers.get(d.second_group),
        )
        for d, extras in zip(listed, _extras(collection), strict=True)
    )
    tree = merges(collection)
    return Grouping(
        tuple(replace(group, id=numbers[group.id]) for group in groups.values()),
        documents,
        tuple(browsing.skipped(collection)),
        run.options.method,
        run.notes,
        run.choice if run.choice and run.choice.k == len(groups) else None,
        None if tree is None else Tree(tree, now.leaves),
        np.array(now.vectors),
    )


def as_categorised(collection: Collection) -> Categorised:
    verdicts = categorising.verdicts(collection, shown_ids(collection))
    answers = tuple(
        Answer(Document(v.name, "", **extras), v.category, v.confidence, v.unsure, v.runner_up, v.words, v.title)
        for v, extras in zip(verdicts, _extras(collection), strict=True)
    )
    return Categorised(tuple(categorising.categories(collection)), answers, tuple(browsing.skipped(collection)))


def _extras(collection: Collection) -> list[dict]:
    query = "SELECT fields, file FROM placements JOIN documents USING (id) JOIN texts USING (id) ORDER BY id"
    return [
        {"fields": fields_of(fields), "origin": origin_of(collection, file)} for fields, file in collection.rows(query)
    ]
