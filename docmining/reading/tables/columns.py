"""Which column of a table holds the documents, and which their categories."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from docmining.errors import UsageError
from docmining.reading.sheets.grid import Line
from docmining.reading.tables.column_names import LABEL_NAME, NOT_TEXT_NAME, TEXT_NAME, plain, position_of

_ROWS_WEIGHED = 400
_CHARACTERS_WEIGHED = 800  # of a cell: enough to tell an article from its summary
_NAME_WEIGHT = 4  # a telling name makes up for a column that is mostly left blank
_CAPITAL_WEIGHT = 0.3  # capitalised words make up names and addresses


@dataclass(frozen=True)
class Wanted:
    text_column: str | None = None
    labelled: bool = False
    label_column: str | None = None
    preferred_column: str | None = None  # read if the table has it
    alone: bool = True  # otherwise a table that lacks a named column is skipped, and the rest go on


def choose_columns(
    name: str, columns: Mapping[int, str], lines: Sequence[Line], wanted: Wanted
) -> tuple[int, int | None]:
    """The positions of the text and of the category."""
    text, label = (_required(name, columns, column) for column in (wanted.text_column, wanted.label_column))
    cells = defaultdict(list)
    for line in lines[:: len(lines) // _ROWS_WEIGHED + 1]:
        for at, cell in line.cells.items():
            cells[at].append(cell)
    if text is None and wanted.preferred_column:
        text = position_of(wanted.preferred_column, columns)
    if text is None:
        weights = {at: _weight(column) for at, column in columns.items()}
        text = max(
            columns,
            key=lambda at: (at != label, weights[at] * _variety(cells[at]), weights[at] > 1, _letters(cells[at])),
        )
    if wanted.labelled and label is None:
        others = [at for at in columns if at != text and cells[at]]
        named = [at for at, column in columns.items() if at != text and re.fullmatch(LABEL_NAME, plain(column))]
        likely = [at for at in named if at in others] or named or others
        if len(likely) != 1:
            raise UsageError("which_label_column", name=name, columns=", ".join(columns.values()))
        label = likely[0]
    return text, label


def _required(name: str, columns: Mapping[int, str], column: str | None) -> int | None:
    position = None if column is None else position_of(column, columns)
    if column is not None and position is None:
        raise UsageError("no_such_column", name=name, column=column, columns=", ".join(columns.values()))
    return position


def _weight(column: str) -> float:
    name = plain(column)
    return 1 / _NAME_WEIGHT if re.search(NOT_TEXT_NAME, name) else _NAME_WEIGHT if re.search(TEXT_NAME, name) else 1


def _variety(cells: list[str]) -> float:
    """How many different pairs of words a column has. What repeats counts once, even with a name put into it."""
    pairs: set[tuple[str, str]] = set()
    for cell in set(cells):
        words = (word.strip(".,;:!?()\"'") for word in cell[:_CHARACTERS_WEIGHED].split())
        pairs.update(pairwise(["", *filter(str.isalpha, words)]))
    return sum(_CAPITAL_WEIGHT if word.istitle() else 1 for _, word in pairs)


def _letters(cells: list[str]) -> int:
    """Where no column has words, one of links or codes comes before one of bare numbers."""
    return sum(character.isalpha() for cell in cells[:20] for character in cell[:100])
