"""The columns that documents bring with them: a table's own, a page's date and site, an e-mail's sender.

Their cells are text, as all of a CSV file is, so numbers and dates are recognised here. To be counted, a column's
values become a few classes: ratings stay as they are, dates become months, and amounts become ranges.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import filterfalse, islice
from typing import Literal, NamedTuple

import numpy as np

from docmining.errors import UsageError
from docmining.language.normalise import move_tones
from docmining.reading.sheets.number_formats import GENERAL, as_moment, as_number, is_date
from docmining.reading.tables.columns import SERIAL_NAME, plain, position_of
from docmining.reports.formatting import Cell, Formatted, Translate
from docmining.values.documents import COMMENT_CHARACTERS, SITE_FIELD, AboutDocument, Document, Number, cells_of
from docmining.values.records import NO_RECORD, has_papers

MOSTLY = 0.8  # a column is numeric if this share of its values are; the rest are notes such as "unknown"
YEARS_AHEAD = 10  # a year of two figures may be a deadline this far off; any later one lies in the past
# Not a code with a leading zero, a long id, or 1.500, which is fifteen hundred in Vietnam.
_NUMBER = re.compile(r"(-?(?:0|[1-9]\d{0,10})(?:\.(\d{1,2}|\d{4,15}))?)(%?)")
_DATE = re.compile(
    r"(\d{4}|\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d?)"
    r"(?:[ T,]+(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([AP]M|SA|CH)? ?(?:Z|(?:GMT|UTC)?[+-][\d:]+)?)?",
    re.IGNORECASE,
)

# JSON lines can have a new key on each row, and a column for each would make the report grow with the square.
_MANY_COLUMNS = 200
_RARE = 0.01  # past that many columns, those in under this share of the rows are put together in one

Period = Literal["day", "month", "year"]
Kind = Literal["numbers", "text", "dates", "ranges"]

RECORD_COLUMNS = ("kind", "issuer", "year")
_PERIODS = {"day": "%d/%m/%Y", "month": "%m/%Y", "year": "%Y"}
_MOST_MONTHS = 24
_FEW_EARLY = 0.1  # up to this share of the documents may be older than those months, and counted together
_MOST_NUMBERS = 12  # a scale of ten still shows each mark
_RANGES = 5
_MOST_REPORTED = 4
_LAST_DAY = 2_958_465  # 31 December 9999, as Excel counts
# For a column to be offered:
_SAMPLE = 3000
_MOST_CLASSES = 70  # a column of provinces has up to 63
_LEAST_PER_CLASS = 3
_LEAST_FILLED = 0.25
_LONGEST_VALUE = 120


def types_of(column: Iterable[str]) -> dict[str, Number]:
    """The number or date that each of a column's texts stands for, if the column is one of numbers or of dates."""
    texts = set(column) - {""}
    brief = [text for text in texts if len(text) < 40 and text[-1:].isascii()]
    enough = min(MOSTLY * len(texts), max(1, len(texts) - 1))
    if len(numbers := list(filter(None, map(_NUMBER.fullmatch, brief)))) >= enough:
        return {found[0]: _number(found) for found in numbers}
    if len(dates := list(filter(None, map(_DATE.fullmatch, brief)))) < enough:
        return {}
    # The day comes first, unless the column itself proves otherwise.
    year_last = [found for found in dates if len(found[1]) < 4]
    month_first = any(int(found[3]) > 12 for found in year_last) and all(int(found[1]) <= 12 for found in year_last)
    return {found[0]: date for found in dates if (date := _date(found, month_first))}


def is_code(text: str) -> bool:
    """True of 000124 and of a telephone number, which nobody counts with."""
    return text[:1] == "0" and text[1:2].isdigit()


def _number(found: re.Match[str]) -> Number:
    places = "." + "0" * len(found[2]) if found[2] else ""
    return (
        (float(found[1]) / 100, f"0{places}%") if found[3] else (float(found[1]), f"0{places}" if places else GENERAL)
    )


def _full_year(year: str) -> int:
    latest = datetime.now().year + YEARS_AHEAD
    return int(year) if len(year) == 4 else latest - (latest - int(year)) % 100


def _date(found: re.Match[str], month_first: bool) -> Number | None:
    first, second, third = found[1], found[3], found[4]
    year, month, day = (first, second, third) if len(first) == 4 else (third, second, first)
    if month_first and len(first) < 4:
        month, day = day, month
    if len(year) < 4 and found[2] != "/":  # 1.2.10 is the number of a section
        return None
    hour, minute, seconds = (int(part or 0) for part in found.group(5, 6, 7))
    if found[8]:
        hour = hour % 12 + 12 * (found[8].upper() in ("PM", "CH"))
    try:
        moment = datetime(_full_year(year), int(month), int(day), hour, minute, seconds)
    except ValueError:
        return None
    return as_number(moment) if moment.year > 1900 else None  # Excel knows no earlier day


def heading_of(field: str, _: Translate) -> str:
    """The heading for a field that docmining named, and not the user."""
    names = {"date": _("Date"), "site": _("Site"), "sender": _("Sender")}
    return (names | {"kind": _("Kind"), "issuer": _("Issuer"), "year": _("Year")}).get(field, field)


def user_columns(documents: Sequence[Document], _: Translate) -> tuple[list[str], Iterator[list[Cell]]]:
    """The columns' names, and each document's cells with their types. A row's whole text is among them."""
    rows = list(map(cells_of, documents))
    counts = Counter(column for row in rows for column in row)
    read = {document.row.column for document in documents if document.row}
    least = _RARE * len(rows) + 1 if len(counts) > _MANY_COLUMNS else 0
    columns = [column for column, count in counts.items() if count >= least or column in read]
    rare = counts.keys() - columns
    untyped = [row for row, one in zip(rows, documents, strict=True) if not one.row or one.row.numbers is None]
    types = {column: {} if column in read else types_of(row.get(column, "") for row in untyped) for column in columns}

    def cells(document: Document, row: dict[str, str]) -> Iterator[Cell]:
        numbers = document.row.numbers if document.row else None
        for column in columns:
            text = row.get(column)
            number = text and (types[column].get(text) if numbers is None else numbers.get(column))
            yield Formatted(text, *number) if text and number else text
        if rare:
            yield "; ".join(f"{column}: {text}" for column, text in row.items() if column in rare and text)

    names = [*columns, _("Other columns")] if rare else columns
    return names, (list(cells(document, row)) for document, row in zip(documents, rows, strict=True))


class Classes(NamedTuple):
    kind: Kind
    values: list[str]  # each document's; "" if it has none
    order: list[str]  # of the different ones: numbers and dates ascending, and text the commonest first
    days: np.ndarray | None = None  # for dates: each document's, or NaT
    period: Period | None = None  # that they go by

    def positions(self, keys: Sequence[str | None]) -> np.ndarray:
        """Where each document's value stands among some. All others stand at None, or else past the end."""
        at = {key: position for position, key in enumerate(keys)}
        elsewhere = at.get(None, len(keys))
        return np.array([at.get(value, elsewhere) for value in self.values], int)


class Columns:
    """The columns of some documents. Each is put into classes once, since that takes a while."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._classes: dict[tuple[str, Period | None], Classes] = {}

    def find(self, column: str) -> str:
        """A column's name as the documents spell it."""
        names = self._names
        if (at := position_of(column, dict(enumerate(names)))) is None:
            code = "no_breakdown_column" if names else "no_columns"
            raise UsageError(code, column=column, columns=", ".join(names[:50]))
        return names[at]

    def classes(self, column: str, period: Period | None = None) -> Classes:
        if (column, period) not in self._classes:
            self._classes[column, period] = classify(self.documents, self.find(column), period)
        return self._classes[column, period]

    @cached_property
    def _names(self) -> list[str]:
        own = dict.fromkeys(name for one in self.documents for name in one.fields or ())
        return [*own, *_record_columns(self.documents)]

    @cached_property
    def offered(self) -> list[str]:
        return breakdown_columns(self.documents)

    @property
    def reported(self) -> list[str]:
        """Without a column that people typed freely, such as a review's heading: most of its values come once."""

        def is_typed_freely(column: str) -> bool:
            kind, values, *_ = self.classes(column)
            return kind == "text" and column not in RECORD_COLUMNS and np.median(list(Counter(values).values())) == 1

        return list(islice(filterfalse(is_typed_freely, self.offered), _MOST_REPORTED))

    @cached_property
    def date_column(self) -> str | None:
        """The one that says when the documents were written. Of several it has the latest days, unlike birthdays."""
        dated = {column: days for column in self.offered if (days := self.classes(column).days) is not None}
        medians = {column: np.median(days[~np.isnat(days)].astype(int)) for column, days in dated.items()}
        return max(medians, key=medians.__getitem__, default=None)

    @property
    def days(self) -> np.ndarray | None:
        return None if self.date_column is None else self.classes(self.date_column).days


def breakdown_columns(documents: Sequence[Document]) -> list[str]:
    """The columns that part the documents into a few classes, one of each kind first."""
    sample = documents[:: len(documents) // _SAMPLE + 1]
    filled = Counter(column for document in sample for column, text in (document.fields or {}).items() if text)
    common = [column for column, count in filled.items() if count >= _LEAST_FILLED * len(sample)]
    common = [column for column in common if not re.fullmatch(SERIAL_NAME, plain(column))]
    ranked, seen = [], Counter[str]()
    for column in dict.fromkeys([*common, *_record_columns(sample)]):
        kind, values, order, *_ = classify(sample, column)
        most = min(_MOST_CLASSES, sum(map(bool, values)) / _LEAST_PER_CLASS)
        if kind != "ranges" and 1 < len(order) <= most and max(map(len, order)) <= _LONGEST_VALUE:
            ranked.append((seen[kind], column))
            seen[kind] += 1
    return [column for _, column in sorted(ranked, key=lambda pair: pair[0])]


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
        short_rows = sum(bool(one.row) and len(one.text) <= COMMENT_CHARACTERS for one in documents)
        return _dates(texts, typed, period, are_comments=short_rows >= MOSTLY * len(documents))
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


def _dates(texts: list[str], typed: dict[str, Number], period: Period | None, are_comments: bool) -> Classes:
    """Unless told: days within one month, months for comments or if nearly all fall in two years, and else years."""
    by_serial = {serial: as_moment(serial).date() for serial in sorted({int(days) for days, _ in typed.values()})}
    serials = {text: int(days) for text, (days, _) in sorted(typed.items(), key=lambda item: item[1])}
    months = sorted({day.replace(day=1) for day in by_serial.values()})
    first_shown = months[-_MOST_MONTHS:][0]
    early = [] if period else [text for text, serial in serials.items() if by_serial[serial] < first_shown]
    counts = Counter(texts)
    if not are_comments and sum(map(counts.__getitem__, early)) > _FEW_EARLY * sum(map(counts.__getitem__, serials)):
        period, early = "year", []
    period = period or ("day" if len(months) == 1 else "month")
    spelt = {serial: day.strftime(_PERIODS[period]) for serial, day in by_serial.items()}
    classes = {text: spelt[serial] for text, serial in serials.items()}
    classes |= dict.fromkeys(early, _span([classes[text] for text in early]))
    days = np.datetime64(as_moment(0), "D") + np.array([serials.get(text) for text in texts], "timedelta64[D]")
    return _ordered("dates", texts, classes)._replace(days=days, period=period)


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
