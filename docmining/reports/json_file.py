"""A result as JSON. Its keys are a promise to users: add some, but rename none."""

import json
from typing import Any, BinaryIO

from docmining.records import Categorised, Result
from docmining.reports.common import GENERATOR, Reportable, Translate

Json = dict[str, Any]


def as_json(result: Reportable, translate: Translate = str) -> Json:
    """Return the result as plain dicts and lists."""
    body = _grouping(result, translate) if isinstance(result, Result) else _categories(result)
    skipped = [{"name": s.name, "reason": s.message.text(translate), "code": s.message.code} for s in result.skipped]
    return {"format": 1, "generator": GENERATOR, **body, "skipped": skipped}


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    text = json.dumps(as_json(result, translate), ensure_ascii=False, check_circular=False)
    # A surrogate from a badly encoded file name becomes its JSON escape, so that names stay unique.
    data = text.encode("utf-8", "backslashreplace")
    # One record a line, since `indent` would switch off the C encoder. A bare quote is never inside a string.
    stream.write(data.replace(b'}, {"name": ', b'},\n{"name": ').replace(b'}, {"id": ', b'},\n{"id": '))
    stream.write(b"\n")


def _grouping(result: Result, translate: Translate) -> Json:
    documents = []
    for placed in result.documents:
        document: Json = {
            "name": placed.name,
            "group": placed.group,
            "title": placed.title,
            "title_source": placed.title_source,
            "fit": round(float(placed.fit), 3),
            "duplicate_of": placed.duplicate_of,
            "second_group": placed.second_group,
        }
        if placed.label is not None:
            document["label"] = placed.label
        if placed.fields:
            document["fields"] = dict(placed.fields)
        documents.append(document)
    choice = result.choice and {
        "k": result.choice.k,
        "next_best": list(result.choice.next_best),
        "scores": {str(k): round(float(score), 4) for k, score in sorted(result.choice.scores.items())},
    }
    groups = [
        {"id": g.id, "title": g.title, "terms": list(g.terms), "size": g.size, "alternatives": list(g.alternatives)}
        for g in result.groups
    ]
    notes = [note.text(translate) for note in result.notes]
    return {"method": result.method, "choice": choice, "notes": notes, "groups": groups, "documents": documents}


def _categories(result: Categorised) -> Json:
    documents = [
        {
            "name": answer.name,
            "category": answer.category,
            "confidence": round(float(answer.confidence), 3),
            "unsure": answer.unsure,
            "runner_up": answer.runner_up,
            "words": list(answer.words),
            "title": answer.title,
            **({"fields": dict(answer.fields)} if answer.fields else {}),
        }
        for answer in result.documents
    ]
    return {"categories": list(result.categories), "documents": documents}
