"""The table of all documents, behind CSV, Excel's list and the pandas data frame."""

from collections.abc import Callable, Sequence
from datetime import date
from operator import attrgetter
from typing import Any

from docmining.errors import DocminingError
from docmining.files import Names
from docmining.reading.sheets.number_formats import as_moment, is_date
from docmining.reports.content.outline import listed_titles, titles_of
from docmining.reports.content.topic_counts import are_comments, tagging_of
from docmining.reports.content.user_columns import are_papers, heading_of, is_code, user_columns
from docmining.reports.formatting import Cell, Column, Formatted, Sorted, Table, Translate, basis_of
from docmining.values.results import Answer, Grouping, Placement

# A column, and how to get its cell from a Placement or an Answer.
Field = tuple[Column, Callable[[Any], Cell]]

_SELDOM_FILLED = ("basis", "subgroup", "subgroup_title", "also", "version_of", "warnings")

_WHOLE_NUMBERS = ("group", "subgroup", "second_group")  # pandas would turn them into floats beside a blank


def documents_table(result: Sorted, _: Translate, for_people: bool = False) -> Table:
    """One row a document, in the order they were read, followed by the columns of the table that they came from.

    Programs get the same columns from every run. People are spared those that are empty.
    """
    listed: Sequence[Placement | Answer] = result.documents
    fields = _placement_fields(result, _) if isinstance(result, Grouping) else _answer_fields(_, for_people)
    fields.append((Column("warnings", _("Not read"), 40), lambda d: " ".join(one.text(_) for one in d.warnings)))
    if for_people:
        fields = [(c, get) for c, get in fields if c.key not in _SELDOM_FILLED or any(map(get, listed))]
    if are_papers(listed):
        fields += _record_fields(_)
    documents = [one.document for one in listed]
    names, cells = user_columns(documents, _)
    read = {document.row.column for document in documents if document.row}
    keys, headings = Names(*(c.key for c, _get in fields)), Names(*(c.heading for c, _get in fields))
    columns = [column for column, _get in fields] + [
        Column(keys.claim(name), headings.claim(name if read else heading_of(name, _)), 80 if name in read else 18)
        for name in names
    ]
    # People find a column for each topic on the copy of their own sheet.
    flags = [] if for_people and read else topic_flags(result)
    columns += [Column(keys.claim(title), headings.claim(title)) for title, _get in flags]
    getters = [get for _column, get in fields]
    rows = (
        [*(get(one) for get in getters), *own, *(get(one) for _title, get in flags)]
        for one, own in zip(listed, cells, strict=True)
    )
    return Table(_("Documents"), columns, rows)


def topic_flags(result: Sorted) -> list[tuple[str, Callable[[Any], Cell]]]:
    """Each topic's title, and how to get 1 or 0 from a comment's Placement. Other documents have none."""

    def flag(id: int | None) -> Callable[[Placement], Cell]:
        return lambda placed: int(id in [topic.group for topic in placed.topics])

    tagging = tagging_of(result)
    return [(one.title, flag(one.id)) for one in tagging.counts() if one.id] if tagging else []


def _plain(key: str, heading: str, width: int) -> Field:
    return Column(key, heading, width), attrgetter(key)


def _placement_fields(result: Grouping, _: Translate) -> list[Field]:
    groups, titles = {group.id: group.title for group in result.groups}, titles_of(result)
    sources = {"heading": _("heading"), "proposed": _("proposed"), "user": _("user")}
    complaints: Field = Column("complaints", _("Complains of"), 30), lambda d: listed_titles(d.complaints, titles)
    return [
        _plain("name", _("Name"), 32),
        _plain("group", _("Group"), 9),
        (Column("group_title", _("Group title"), 30), lambda d: groups.get(d.group)),
        _plain("subgroup", _("Subgroup"), 9),
        (Column("subgroup_title", _("Subgroup title"), 30), lambda d: titles.get(d.subgroup)),
        (Column("also", _("Also about"), 30), lambda d: listed_titles(d.also, titles) or None),
        *[complaints] * are_comments(result),
        _plain("title", _("Title"), 60),
        (Column("title_source", _("Title source"), 14), lambda d: sources.get(d.title_source, d.title_source)),
        (Column("fit", _("Fit"), 9), lambda d: round(float(d.fit), 3)),
        _plain("duplicate_of", _("Duplicate of"), 24),
        _plain("version_of", _("Version of"), 24),
        _plain("second_group", _("Second-best group"), 20),
        *([_plain("label", _("Label"), 20)] if any(d.label is not None for d in result.documents) else []),
    ]


def _answer_fields(_: Translate, for_people: bool) -> list[Field]:
    """People find an unsure document under Unsure, as on every other sheet."""
    category = _plain("category", _("Category"), 20)
    doubt = [_plain("unsure", _("Unsure"), 12), _plain("runner_up", _("Runner-up"), 20)]
    if for_people:
        category = category[0], lambda answer: _("Unsure") if answer.unsure else answer.category
        doubt = [(Column("perhaps", _("Perhaps"), 30), lambda one: " / ".join(one.guesses) if one.unsure else None)]
    return [
        _plain("name", _("Name"), 32),
        category,
        _plain("confidence", _("Confidence"), 13),
        *doubt,
        (Column("words", _("Deciding words"), 45), lambda answer: ", ".join(answer.words)),
        _plain("title", _("Title"), 60),
        (Column("basis", _("Basis"), 28), lambda answer: basis_of(answer, _)),
    ]


def _record_fields(_: Translate) -> list[Field]:
    def field(key: str, heading: str, width: int) -> Field:
        return Column(key, heading, width), attrgetter(f"record.{key}")

    return [
        field("kind", _("Kind"), 16),
        field("number", _("Number and symbol"), 20),
        (Column("date", _("Date of issue"), 14), lambda d: d.record.date and date.fromisoformat(d.record.date)),
        field("year", _("Year"), 8),
        field("issuer", _("Issuer"), 32),
        field("subject", _("Subject"), 60),
        field("pages", _("Page count"), 9),
    ]


def to_frame(result: Sorted, index: Any = None) -> Any:
    """One row a document, with the columns of the CSV report. Numbers and dates from a table keep their types."""
    table = documents_table(result, str)
    keys = [column.key for column in table.columns]
    frame = require_pandas().DataFrame([list(map(_value, row)) for row in table.rows], index, keys)
    return frame.astype({key: "Int64" for key in _WHOLE_NUMBERS if key in keys and keys[1] == "group"})


def require_pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise DocminingError("pandas_missing") from error
    return pandas


def _value(cell: Cell) -> Cell | date:
    if not isinstance(cell, Formatted):
        return None if cell == "" else cell
    if is_date(cell.format) and 1 <= cell.value < 100_000:  # the days that pandas can hold
        return as_moment(cell.value)
    if is_code(cell.text):
        return cell.text
    return int(cell.value) if float(cell.value).is_integer() else cell.value
