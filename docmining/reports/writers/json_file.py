"""A result as JSON. Its keys are a promise to users: add some, but rename none."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Any, BinaryIO

from docmining.reports.content.breakdowns import reported_breakdowns
from docmining.reports.content.findings import Findings, findings_of
from docmining.reports.content.method_tables import measures
from docmining.reports.content.outline import notes_of, outline
from docmining.reports.formatting import GENERATOR, Reportable, Sorted, Translate
from docmining.values.comparisons import Comparison, Scores
from docmining.values.documents import Document, tables_of
from docmining.values.records import Paper
from docmining.values.results import Answer, Categorised, Choice, Group, Grouping, Placement

Json = dict[str, Any]

_LONG = 2000  # documents, past which msgspec saves more time than importing it takes
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def as_json(result: Reportable, translate: Translate = str) -> Json:
    """Return the result as plain dicts and lists."""
    head, records = _parts(result, translate)
    return head | {key: list(items) for key, items in records.items()}


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    """Write one record a line, in batches, which is quicker than all at once and takes little memory."""
    head, records = _parts(result, translate, by)
    is_long = isinstance(result, Sorted) and len(result.documents) > _LONG
    stream.write(_lines([head]).removesuffix(b"}"))
    for key, items in records.items():
        stream.write(f',\n"{key}":['.encode())
        separator = b"\n"
        while batch := list(islice(items, 250)):
            stream.write(separator + _lines(batch, is_long))
            separator = b",\n"
        stream.write(b"]")
    stream.write(b"}\n")


def _lines(records: list[Json], is_long: bool = False) -> bytes:
    if is_long:
        import msgspec

        with suppress(UnicodeEncodeError):
            return msgspec.json.Encoder().encode_lines(records)[:-1].replace(b"\n", b",\n")
    # A lone surrogate, which UTF-8 cannot hold, becomes its JSON escape.
    return ",\n".join(map(_ENCODER.encode, records)).encode("utf-8", "backslashreplace")


def _parts(
    result: Reportable, translate: Translate, by: Sequence[str] | None = None
) -> tuple[Json, dict[str, Iterator[Json]]]:
    """Return the keys that describe the whole, and those that hold a record for each input."""
    documents: Iterator[Json]
    if isinstance(result, Grouping):
        head = _grouping(result) | _reading(result, translate, by)
        documents = (_placement(placed, translate) for placed in result.documents)
    elif isinstance(result, Categorised):
        head = {"categories": list(result.categories)} | _reading(result, translate, by)
        documents = (_answer(answer, translate) for answer in result.documents)
    else:
        head = _comparison(result, translate)
        documents = (
            {"name": name, "groups": {trial.method: trial.assignment[row] for trial in result.trials}}
            for row, name in enumerate(result.names)
        )
    skipped = ({"name": s.name, "reason": s.message.text(translate), "code": s.message.code} for s in result.skipped)
    return {"format": 1, "generator": GENERATOR, **head}, {"documents": documents, "skipped": skipped}


def _placement(placed: Placement, translate: Translate) -> Json:
    return {
        "name": placed.document.name,
        "group": placed.group,
        "subgroup": placed.subgroup,
        "also": list(placed.also),
        "mentions": [vars(mention).copy() for mention in placed.mentions],
        "complaints": list(placed.complaints),
        "topics": [vars(topic).copy() for topic in placed.topics],
        "title": placed.title,
        "title_source": placed.title_source,
        "fit": round(float(placed.fit), 3),
        "duplicate_of": placed.duplicate_of,
        "version_of": placed.version_of,
        "second_group": placed.second_group,
        **_details(placed.document, translate),
    }


def _answer(answer: Answer, translate: Translate) -> Json:
    return {
        "name": answer.name,
        "category": answer.category,
        "confidence": answer.confidence,
        "unsure": answer.unsure,
        "corrected": answer.corrected,
        "followed": answer.followed,
        "runner_up": answer.runner_up,
        "words": list(answer.words),
        "title": answer.title,
        **_details(answer.document, translate),
    }


def _details(document: Document, translate: Translate) -> Json:
    details: Json = {"warnings": [], **_paper(document)}
    if document.later_papers:
        details["later_papers"] = [{"first_page": one.first_page, **_paper(one)} for one in document.later_papers]
    for warning in document.warnings:
        details["warnings"].append({"code": warning.code, "reason": warning.text(translate)})
    if document.label is not None:
        details["label"] = document.label
    if document.row:
        details |= {"text": document.text, "column": document.row.column}
    if document.fields:
        details["fields"] = dict(document.fields)
    return details


def _paper(paper: Document | Paper) -> Json:
    suggested = {field: value for field, value in vars(paper.suggested).items() if value}
    return {"record": vars(paper.record).copy(), "suggested": suggested}


def _group(group: Group) -> Json:
    return {
        "id": group.id,
        "title": group.title,
        "terms": list(group.terms),
        "weights": [round(float(weight), 3) for weight in group.weights],
        "size": group.size,
        "role": group.role,
        "words": list(group.words),
        "alternatives": list(group.alternatives),
        **({"by_assistant": group.by_assistant, "description": group.description} if group.description else {}),
    }


def _grouping(result: Grouping) -> Json:
    mentions = Counter(id for placed in result.documents for id in placed.also)

    def described(group: Group) -> Json:
        return _group(group) | {"mentions": mentions[group.id]}

    groups = [described(group) | {"subgroups": list(map(described, group.subgroups))} for group in result.groups]
    return {"title": result.title, "method": result.method, "choice": _choice(result.choice), "groups": groups}


def _findings(found: Findings) -> Json:
    quoted = {"complaint_quotes": found.complaint_quotes, "praise_quotes": found.praise_quotes}
    topics = [
        vars(topic)
        | {"share": round(topic.share, 4), "complaint_share": round(topic.complaint_share, 4)}
        | {key: [{"name": one.name, "text": one.text} for one in quotes[topic.id]] for key, quotes in quoted.items()}
        for topic in found.topics
    ]
    periods = [
        {"first": str(one.first), "last": str(one.last), "comments": one.comments} for one in found.periods or ()
    ]
    return {
        "sentences": found.sentences,
        "comments": found.comments,
        "complaining": found.complaining,
        "topics": topics,
        "periods": periods,
        "changes": list(map(asdict, found.changes)),
    }


def _reading(result: Sorted, translate: Translate, by: Sequence[str] | None) -> Json:
    tables = [
        {"name": t.name, "column": t.column, "hidden_rows": t.hidden_rows, "hidden_columns": list(t.hidden_columns)}
        for t in tables_of(one.document for one in result.documents)
    ]
    found = findings_of(result, translate)
    breakdowns = (
        reported_breakdowns(found.tagging if found else outline(result, translate), by, translate) if by else ()
    )
    counted = [
        {
            "column": b.column,
            "values": list(b.values),
            "groups": [*map(list, b.groups)],
            "counts": [*map(list, b.counts)],
            "totals": b.totals,
            **({} if b.complaining is None else {"complaining": list(b.complaining)}),
        }
        for b in breakdowns
    ]
    head = {"notes": notes_of(result, translate), "tables": tables, **({"breakdowns": counted} if by else {})}
    return head | {"findings": _findings(found)} if found else head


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
