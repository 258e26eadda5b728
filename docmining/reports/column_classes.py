"""A column's values as a few classes that can be counted: stars stay stars, dates become months, sums ranges."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from docmining.errors import UsageError
from docmining.language.normalise import move_tones
from docmining.reading.sheets.number_formats import as_moment, is_date
from docmining.reading.tables.column_names import SERIAL_NAME, plain, position_of
from docmining.reports.cell_types import MOSTLY, is_code, types_of
from docmining.values.documents import SITE_FIELD, AboutDocument, Document
from docmining.values.records import NO_RECORD, has_papers
from docmining.values.rows import Number

Period = Literal["day", "month", "year"]
Kind = Literal["numbers", "text", "dates", "ranges"]

RECORD_COLUMNS = ("kind", "issuer", "year")
_PERIODS = {"day": "%d/%m/%Y", "month": "%m/%Y", "year": "%Y"}
_MOST_MONTHS = 24
_FEW_EARLY = 0.1  # up to this share of the documents may be older than those months, and counted together
_MOST_NUMBERS = 12  # a scale of ten still shows each mark
_RANGES = 5
_LAST_DAY = 2_958_465  # 31 December 9999, as Excel counts
# For a column to be offered:
_SAMPLE = 3000
_MOST_CLASSES = 70  # a column of provinces has up to 63
_LEAST_PER_CLASS = 3
_LEAST_FILLED = 0.25
_LONGEST_VALUE = 120


class Classes(NamedTuple):
    kind: Kind
    values: list[str]  # each document's; "" if it has none
    order: list[str]  # of the different ones: numbers and dates ascending, and text the commonest first


def column_values(documents: Sequence[Document], column: str, period: Period | None = None) -> list[str]:
    return classify(documents, find_column(documents, column), period).values


def breakdown_columns(documents: Sequence[Document]) -> list[str]:
    """The columns that part the documents into a few classes, one of each kind first."""
    sample = documents[:: len(documents) // _SAMPLE + 1]
    filled = Counter(column for document in sample for column, text in (document.fields or {}).items() if text)
    common = [column for column, count in filled.items() if count >= _LEAST_FILLED * len(sample)]
    common = [column for column in common if not re.fullmatch(SERIAL_NAME, plain(column))]
    ranked, seen = [], Counter[str]()
    for column in dict.fromkeys([*common, *_record_columns(sample)]):
        kind, values, order = classify(sample, column)
        most = min(_MOST_CLASSES, sum(map(bool, values)) / _LEAST_PER_CLASS)
        if kind != "ranges" and 1 < len(order) <= most and max(map(len, order)) <= _LONGEST_VALUE:
            ranked.append((seen[kind], column))
            seen[kind] += 1
    return [column for _, column in sorted(ranked, key=lambda pair: pair[0])]


def find_column(documents: Sequence[Document], column: str) -> str:
    """A column's name as the documents spell it."""
    names = [*dict.fromkeys(name for one in documents for name in one.fields or ()), *_record_columns(documents)]
    if (at := position_of(column, dict(enumerate(names)))) is None:
        raise UsageError("no_breakdown_column" if names else "no_columns", column=column, columns=", ".join(names[:50]))
    return names[at]


def classify(documents: Sequence[Document], column: str, period: Period | None = None) -> Classes:
    if period not in (None, *_PERIODS):
        raise UsageError("unknown_period", period=str(period))
    if column in RECORD_COLUMNS and not any(column in (one.fields or ()) for one in documents):
        texts = [str(getattr(one.record, column) or "") for one in documents]
        return Classes("dates", texts, sorted(set(texts) - {""})) if column == "year" else _text(texts)
    texts = [one.fields.get(column, "") if one.fields else "" for one in documents]
    stated = (one.row.numbers.get(column) if one.row and one.row.numbers else None for one in documents)
    typed = {text: number for text, number in zip(texts, stated, strict=True) if number}
    typed |= types_of(text for text in texts if text not in typed)
    if not typed or sum(text in typed for text in texts) < MOSTLY * sum(map(bool, texts)):
        return _text(texts)
    if all(is_date(format) and 1 <= days <= _LAST_DAY for days, format in typed.values()):
        return _ordered("dates", texts, _periods(typed, period, Counter(texts)))
    ascending = sorted(typed, key=typed.__getitem__)
    if len(typed) <= _MOST_NUMBERS or any(map(is_code, typed)):
        return _ordered("numbers", texts, {text: text for text in ascending})
    return _ordered("ranges", texts, _ranges(ascending, Counter(texts)))


def are_papers(documents: Iterable[Document | AboutDocument]) -> bool:
    """Whether they are worth a register. A web page that reads like a notice is no paper unless it has a number."""
    return has_papers(
        NO_RECORD if SITE_FIELD in (one.fields or ()) and not one.record.number else one.record for one in documents
    )


def _record_columns(documents: Sequence[Document]) -> Sequence[str]:
    return RECORD_COLUMNS if are_papers(documents) else ()


def _text(texts: list[str]) -> Classes:
    """Values that differ only in letter case or spacing, or as Uỷ from Ủy, are one, in its commonest spelling."""
    spellings: dict[str, str] = {}
    keys = {text: move_tones(" ".join(text.casefold().split())) for text, _ in Counter(texts).most_common()}
    usual = {text: spellings.setdefault(key, text) for text, key in keys.items()}
    values = [usual[text] for text in texts]
    return Classes("text", values, [value for value, _ in Counter(values).most_common() if value])


def _ordered(kind: Kind, texts: list[str], classes: dict[str, str]) -> Classes:
    """Whatever is no number, such as "không rõ", keeps its value but has no place in the order."""
    return Classes(kind, [classes.get(text, text) for text in texts], list(dict.fromkeys(classes.values())))


def _periods(typed: dict[str, Number], period: Period | None, counts: Counter[str]) -> dict[str, str]:
    """Unless told: days within one month, months if nearly all dates fall in two years, and otherwise years."""
    days = {text: as_moment(days).date() for text, (days, _) in sorted(typed.items(), key=lambda item: item[1])}
    months = sorted({day.replace(day=1) for day in days.values()})
    early = [] if period else [text for text, day in days.items() if day < months[-_MOST_MONTHS:][0]]
    if sum(map(counts.__getitem__, early)) > _FEW_EARLY * sum(map(counts.__getitem__, days)):
        period, early = "year", []
    pattern = _PERIODS[period or ("day" if len(months) == 1 else "month")]
    spelt = {day: day.strftime(pattern) for day in set(days.values())}
    classes = {text: spelt[day] for text, day in days.items()}
    return classes | dict.fromkeys(early, _span([classes[text] for text in early]))


def _span(ascending: list[str]) -> str:
    return " – ".join(dict.fromkeys(ascending[:1] + ascending[-1:]))


def _ranges(ascending: list[str], counts: Counter[str]) -> dict[str, str]:
    """Ranges that hold about as many documents each, named by their lowest and highest values."""
    total, passed = sum(counts[text] for text in ascending), 0
    edges = [total * part / _RANGES for part in range(1, _RANGES)]
    ranges: dict[int, list[str]] = {}
    for text in ascending:
        ranges.setdefault(bisect_left(edges, passed + 1), []).append(text)
        passed += counts[text]
    return {text: _span(run) for run in ranges.values() for text in run}
