"""A result as JSON. Its keys are a promise to users: add some, but rename none."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, BinaryIO

from docmining.records import Categorised, Choice, Result
from docmining.reports.common import GENERATOR, Reportable, Translate
from docmining.reports.comparison import measures

if TYPE_CHECKING:
    from docmining.comparing import Comparison, Scores

Json = dict[str, Any]


def as_json(result: Reportable, translate: Translate = str) -> Json:
    """Return the result as plain dicts and lists."""
    if isinstance(result, Result):
        body = _grouping(result, translate)
    else:
        body = _categories(result) if isinstance(result, Categorised) else _comparison(result, translate)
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
    groups = [
        {"id": g.id, "title": g.title, "terms": list(g.terms), "size": g.size, "alternatives": list(g.alternatives)}
        for g in result.groups
    ]
    choice = _choice(result.choice)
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
        "documents": [
            {"name": name, "groups": {trial.method: trial.assignment[row] for trial in comparison.trials}}
            for row, name in enumerate(comparison.names)
        ],
    }


def _choice(choice: Choice | None) -> Json | None:
    if choice is None:
        return None
    scores = {str(k): round(float(score), 4) for k, score in sorted(choice.scores.items())}
    return {"k": choice.k, "next_best": list(choice.next_best), "scores": scores}
