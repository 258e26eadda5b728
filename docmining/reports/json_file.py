"""A result as JSON. Its keys are a promise to users: add some, but rename none."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO

from docmining.reports.common import GENERATOR, Reportable, Translate
from docmining.reports.comparison import measures
from docmining.values.answers import Answer, Categorised
from docmining.values.results import Choice, Grouping, Placement

if TYPE_CHECKING:
    from docmining.comparing import Comparison, Scores

Json = dict[str, Any]


def as_json(result: Reportable, translate: Translate = str) -> Json:
    """Return the result as plain dicts and lists."""
    head, records = _parts(result, translate)
    return head | {key: list(items) for key, items in records.items()}


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    """Write the records in batches, which is quicker than all at once and takes little memory."""
    head, records = _parts(result, translate)
    stream.write(_encode(head).removesuffix(b"}"))
    for key, items in records.items():
        stream.write(f',\n"{key}": ['.encode())
        separator = b"\n"
        while batch := list(islice(items, 250)):
            # One record a line, since `indent` would switch off the C encoder. A bare quote is never inside a string.
            stream.write(separator + _encode(batch)[1:-1].replace(b'}, {"name": ', b'},\n{"name": '))
            separator = b",\n"
        stream.write(b"]")
    stream.write(b"}\n")


def _encode(value: Any) -> bytes:
    # A lone surrogate, which UTF-8 cannot hold, becomes its JSON escape.
    return json.dumps(value, ensure_ascii=False, check_circular=False).encode("utf-8", "backslashreplace")


def _parts(result: Reportable, translate: Translate) -> tuple[Json, dict[str, Iterator[Json]]]:
    """Return the keys that describe the whole, and those that hold a record for each input."""
    documents: Iterator[Json]
    if isinstance(result, Grouping):
        head, documents = _grouping(result, translate), map(_placement, result.documents)
    elif isinstance(result, Categorised):
        head, documents = {"categories": list(result.categories)}, map(_answer, result.documents)
    else:
        head = _comparison(result, translate)
        documents = (
            {"name": name, "groups": {trial.method: trial.assignment[row] for trial in result.trials}}
            for row, name in enumerate(result.names)
        )
    skipped = ({"name": s.name, "reason": s.message.text(translate), "code": s.message.code} for s in result.skipped)
    return {"format": 1, "generator": GENERATOR, **head}, {"documents": documents, "skipped": skipped}


def _placement(placed: Placement) -> Json:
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
    return document


def _answer(answer: Answer) -> Json:
    return {
        "name": answer.name,
        "category": answer.category,
        "confidence": round(float(answer.confidence), 3),
        "unsure": answer.unsure,
        "runner_up": answer.runner_up,
        "words": list(answer.words),
        "title": answer.title,
        **({"fields": dict(answer.fields)} if answer.fields else {}),
    }


def _grouping(result: Grouping, translate: Translate) -> Json:
    groups = [
        {"id": g.id, "title": g.title, "terms": list(g.terms), "size": g.size, "alternatives": list(g.alternatives)}
        for g in result.groups
    ]
    notes = [note.text(translate) for note in result.notes]
    return {"method": result.method, "choice": _choice(result.choice), "notes": notes, "groups": groups}


def _comparison(comparison: Comparison, translate: Translate) -> Json:
    shown = measures(comparison, str)

    def values(scores: Scores) -> Json:
        return {measure.key: measure.rounded(scores, 4) for measure in shown}

    methods = [
        {
            "method": trial.method,
            "groups": trial.groups,
            "ungrouped": trial.ungrouped,
            "seconds": round(trial.seconds, 3),
            **values(trial.scores),
            "sizes": list(trial.sizes),
            "titles": list(trial.titles),
            **({"confusion": [*map(list, trial.scores.agreement.confusion)]} if trial.scores.agreement else {}),
            "notes": [note.text(translate) for note in trial.notes],
        }
        for trial in comparison.trials
    ]
    return {
        "k": comparison.k,
        "choice": _choice(comparison.choice),
        "notes": [note.text(translate) for note in comparison.notes],
        "labels": list(comparison.labels),
        "methods": methods,
        "curves": {
            method: [{"k": k, **values(scores)} for k, scores in curve.items()]
            for method, curve in comparison.curves.items()
        },
    }


def _choice(choice: Choice | None) -> Json | None:
    if choice is None:
        return None
    scores = {str(k): round(float(score), 4) for k, score in sorted(choice.scores.items())}
    return {"k": choice.k, "next_best": list(choice.next_best), "scores": scores}
