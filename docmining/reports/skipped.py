"""What was passed over, for people: the rows of one table that share a reason take one line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from docmining.messages import Message
from docmining.reports.common import Translate
from docmining.reports.tables_and_charts import Column, Table
from docmining.values.documents import Skipped

_ROW = re.compile(r"(.*[#!]|)(\d{1,9})")
_MOST_RUNS = 40  # on a line; the rest go on further lines


def skipped_runs(skipped: Iterable[Skipped]) -> list[tuple[str, Message]]:
    """Names and reasons, such as "a.xlsx#4–9, 12"."""
    rows: dict[tuple[str, str, bool], tuple[Message, list[int]]] = {}
    for item in skipped:
        row = None if "://" in item.name else _ROW.fullmatch(item.name)
        key = row[1] if row else item.name, item.reason, bool(row)
        rows.setdefault(key, (item.message, []))[1].extend([int(row[2])] if row else [])
    return [(name + runs, message) for (name, *_), (message, numbers) in rows.items() for runs in _runs(numbers)]


def skipped_table(skipped: Iterable[tuple[str, Message]], _: Translate) -> Table:
    columns = [Column("name", _("Name"), 45), Column("reason", _("Reason"), 100)]
    return Table(_("Skipped"), columns, [(name, message.text(_)) for name, message in skipped])


def _runs(numbers: list[int]) -> Iterator[str]:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    spelt = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return (", ".join(spelt[start : start + _MOST_RUNS]) for start in range(0, max(len(spelt), 1), _MOST_RUNS))
