"""A collection as the user has corrected it, in the library's values and in files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from docmining import reports
from docmining.errors import ConflictError
from docmining.pipeline import RESULT_SUFFIX
from docmining.reports.formatting import Sorted, Translate
from docmining.result import Result
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Answer, Categorised, Grouping
from docmining.workspace import categorising
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.database.stored_documents import TITLE_SOURCE, outlines, shown_ids
from docmining.workspace.queries import browsing
from docmining.workspace.queries.facets import facets
from docmining.workspace.store import Workspace

_WITH_BREAKDOWNS = (".xlsx", ".docx", ".html", ".json")
_BYTES = "application/octet-stream"
FORMATS = {**reports.MEDIA_TYPES, ".zip": "application/zip", ".dmodel": _BYTES, RESULT_SUFFIX: _BYTES}


def export(
    workspace: Workspace,
    collection: Collection,
    suffix: str,
    path: Path,
    translate: Translate = str,
    progress: Progress = no_progress,
    **choices: Any,
) -> None:
    """`choices` are `layout` and `duplicates_aside` for a zip, `by` and `register` for a report, and `office`."""
    is_grouped, is_zip = collection["kind"] == "groups", suffix == ".zip"
    if suffix == ".dmodel":
        progress("learning", 0, 0)
        model, _ = categorising.taught_model(workspace, collection.id if is_grouped else collection["source"])
        path.write_bytes(model.to_bytes())
        return
    progress("writing", 0, 0)
    if suffix == RESULT_SUFFIX:
        with collection.reading():
            fitted = as_fitted(collection)
        fitted.save(path)
        return
    with collection.reading():
        result = as_sorted(collection, with_files=is_zip)
    wanted = ("layout", "duplicates_aside") if is_zip else ("by",) if suffix in _WITH_BREAKDOWNS else ()
    chosen = {name: choices[name] for name in wanted if choices.get(name)}
    if suffix in (".zip", ".xlsx"):  # the slow ones
        chosen["progress"] = progress
    office = choices.get("office") or collection["office"]
    with path.open("wb") as stream:
        if is_zip:
            reports.zip_originals(result, stream, translate, office=office, **chosen)
        else:
            reports.render(result, suffix, stream, translate, register=choices.get("register"), office=office, **chosen)


def as_sorted(collection: Collection, with_files: bool = False) -> Sorted:
    return (as_result if collection["kind"] == "groups" else as_categorised)(collection, with_files)


def as_result(collection: Collection, with_files: bool = False) -> Grouping:
    """The documents are in the order of their ids."""
    plain, latest = _numbered(collection).grouping, browsing.latest_versions(collection)
    rows = collection.rows(f"SELECT id, {TITLE_SOURCE} FROM placements JOIN documents USING (id) ORDER BY id")
    known = browsing.details(collection)
    versions = {id: known[other].name for id, other in latest.items()}
    columns = zip(
        plain.documents, _documents(collection, with_files), browsing.all_titles(collection), rows, strict=True
    )
    placements = (
        replace(one, document=new, title=title, title_source=source, version_of=versions.get(id))
        for one, new, title, (id, source) in columns
    )
    return replace(
        plain,
        documents=tuple(placements),
        skipped=_skipped(collection, with_files),
        title=collection["name"] or plain.title,
    )


def ids_by_number(collection: Collection) -> dict[int, int]:
    """The group or subgroup that each number in `as_result` stands for. A categorised list has none."""
    if collection["kind"] != "groups":
        return {}
    result = snapshot(collection).result
    order = sorted(result.view.sizes) if facets(collection).has_papers else result.view.sizes
    return dict(enumerate(sorted(order, key=lambda id: result.arrangement.nodes[id].parent is not None), 1))


def _numbered(collection: Collection) -> Result:
    """Groups are numbered from 1, largest first, as in every report.

    With a register they go by age, since a dossier's number is printed and signed, and must outlast new papers.
    """
    return snapshot(collection).result.renumbered(list(ids_by_number(collection).values()))


def as_fitted(collection: Collection) -> Result:
    """As if Python had grouped the documents, with the user's titles and records."""
    if collection["kind"] != "groups":
        raise ConflictError("wrong_kind")
    result = _numbered(collection)
    texts, known = result.encoded.texts, _documents(collection, with_files=False)
    entries = [
        replace(old, record=new.record, suggested=new.suggested, later_papers=new.later_papers, warnings=new.warnings)
        for old, new in zip(texts.corpus.entries, known, strict=True)
    ]
    texts = replace(texts, ids=np.arange(len(entries)), corpus=replace(texts.corpus, entries=entries))
    return Result(replace(result.encoded, texts=texts, titles=browsing.all_titles(collection)), result.arrangement)


def as_categorised(collection: Collection, with_files: bool = False) -> Categorised:
    verdicts = categorising.verdicts(collection, shown_ids(collection))
    answers = tuple(
        Answer(document, v.category, v.confidence, v.unsure, v.runner_up, v.words, v.title, v.corrected, v.followed)
        for v, document in zip(verdicts, _documents(collection, with_files), strict=True)
    )
    return Categorised(
        tuple(categorising.categories(collection)), answers, _skipped(collection, with_files), collection["name"]
    )


def _documents(collection: Collection, with_files: bool) -> list[Document]:
    """Only a zip is given the files, or a report would link into the data folder."""
    known = outlines(collection, shown_ids(collection), with_files) if with_files else browsing.details(collection)
    return list(known.values())


def _skipped(collection: Collection, with_files: bool) -> tuple[Skipped, ...]:
    return tuple(item if with_files else replace(item, origin=None) for item in browsing.skipped(collection))
