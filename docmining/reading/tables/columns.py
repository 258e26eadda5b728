"""A table's columns: which cells read as their headings, and which column holds the documents or their categories."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from docmining.errors import UsageError
from docmining.language.legacy_fonts import repair
from docmining.language.normalise import fold
from docmining.reading.sheets.sparse_grid import Line

# What people call the columns of a table, in lower case and without accents.
_TEXT = (
    "noi dung|y kien|gop y|binh luan|nhan xet|phan anh|kien nghi|khieu nai|de xuat|cam nhan|cau hoi|trich yeu|tom tat"
    "|tin nhan|bai viet|comments?|reviews?|feedback|text|content|body|messages?|sentences?|abstract|summary|questions?"
)
# These can be longer than the documents beside them.
_NOT_TEXT = (
    "ho (va )?ten|ten (san pham|hang|sp)|dia chi|noi o|ghi chu|tra loi cua|(phan hoi|tra loi) (cua )?(shop|nguoi ban)"
    "|(shop|nguoi ban) (phan hoi|tra loi)|ket qua|address|(product|item)( name| title)?|reply|notes?|url|link"
)
LABEL_NAME = "label|category|class|topic|nhan|chu de|chuyen muc|the loai|danh muc|loai|phan loai|linh vuc"
SERIAL_NAME = "stt|tt|so tt|so thu tu|id|index"
_OTHER = (
    "so (hieu|ky hieu|luong|sao|tien|dien thoai)|ma( so| don)?|ngay( thang)?|(dau )?thoi gian|ten"
    "|tieu de|mo ta|danh gia|phan hoi|(cau )?tra loi|van ban|tai lieu|san pham|don vi( tinh)?|chi nhanh|trang thai"
    "|chi tieu|name|title|description|date|time(stamp)?|rating|stars?|e-?mail|answers?|responses?|documents?"
)
_QUALIFIER = (
    "cua|va|cac|khach( hang)?|nguoi (dan|dung|mua|gui)|cong dan|cu tri|(hoc|sinh|nhan) vien|phu huynh|benh nhan"
    "|(thang|quy|nam) [\\d/]+|dong gop|chi tiet|chinh|customer|user|full"
)
# The patterns are compiled when first used, since every run imports this module and few read a table.
_NAME = f"{_TEXT}|{_NOT_TEXT}|{LABEL_NAME}|{SERIAL_NAME}|{_OTHER}"
_HEADING = rf"(({_QUALIFIER}) )?({_NAME})([ ,/-]+({_NAME}|{_QUALIFIER}))*:?"
_OPENING = rf"({_NAME}) "
_IDENTIFIER = r"[a-z]+(_[a-z0-9]+)+"
_READER = (
    r"\b(anh ?[/(]? ?chi|ong ?[/(]? ?ba|quy (khach|vi)|(cua|theo) (ban|em)|your?)\b"
    r"|^(ban|em) (co|nghi|thay|cam thay|muon|danh gia)\b"
)
_LONGEST_HEADING = 60  # characters; only questions are longer
_LONGEST_QUESTION = 500

TEXT_NAME = rf"\b({_TEXT})\b"
NOT_TEXT_NAME = rf"^({_NOT_TEXT})\b(?! (review|comment|feedback))"

_ROWS_WEIGHED = 400
_CHARACTERS_WEIGHED = 800  # of a cell: enough to tell an article from its summary
_NAME_WEIGHT = 4  # a column named like "Ý kiến" wins even if it is mostly left blank
_CAPITAL_WEIGHT = 0.3  # capitalised words count less, so that a column of names or addresses does not win


def plain(text: str) -> str:
    return " ".join(fold(text[:_LONGEST_QUESTION]).replace("_", " ").split())


def is_heading(cell: str) -> bool:
    """True of "Ý kiến của khách hàng", and not of "Sản phẩm tốt"."""
    return len(cell) <= _LONGEST_HEADING and bool(
        re.fullmatch(_HEADING, plain(cell)) or re.fullmatch(_IDENTIFIER, cell)
    )


def opens_with_heading(cell: str) -> bool:
    return re.match(_OPENING, plain(cell)) is not None


def is_question(cell: str, to_the_reader: bool) -> bool:
    """True of a form's question. With no other column to go by, it must address its reader, as an answer does not."""
    asks = cell.endswith(("?", ":")) or plain(cell).startswith(("vui long", "xin ", "hay ", "please"))
    return asks and (not to_the_reader or re.search(_READER, plain(cell)) is not None)


def position_of(column: str, names: Mapping[int, str]) -> int | None:
    """Find a column by its exact name; failing that, in any letter case, without accents, or by its lowest heading."""
    column = repair(column).strip()
    for spelling in (str, str.casefold, plain, lambda name: plain(name.rpartition(" – ")[2])):
        for at, name in names.items():
            if spelling(name) == spelling(column):
                return at
    return None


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
    """How many different pairs of words a column has. A stock reply counts once, whatever name is put in it."""
    pairs: set[tuple[str, str]] = set()
    for cell in set(cells):
        words = (word.strip(".,;:!?()\"'") for word in cell[:_CHARACTERS_WEIGHED].split())
        pairs.update(pairwise(["", *filter(str.isalpha, words)]))
    return sum(_CAPITAL_WEIGHT if word.istitle() else 1 for _, word in pairs)


def _letters(cells: list[str]) -> int:
    """Where no column has words, one of links or codes comes before one of bare numbers."""
    return sum(character.isalpha() for cell in cells[:20] for character in cell[:100])
