"""The paths that a user names: whether they exist, what to call them, and their files or rows."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from docmining.errors import DocminingError
from docmining.reading import formats
from docmining.reading.items import File, Item
from docmining.reading.listing import list_file, printable
from docmining.reading.long_paths import reachable
from docmining.reading.tables.columns import Wanted
from docmining.values.documents import Skipped

TABLES = formats.SPREADSHEETS | {".csv", ".tsv", ".jsonl"}
_SITE = re.compile(r"[\w.-]+\.(vn|com|net|org)(/|$)")


def existing(path: str) -> str:
    found = os.path.abspath(path if os.path.lexists(path) else os.path.expanduser(path))
    if not path or not os.path.exists(reachable(found)):
        code = "link_without_scheme" if _SITE.match(path) else "input_missing"
        raise DocminingError(code, name=printable(path[:300]))
    return found


def short_names(paths: list[str]) -> dict[str, str]:
    """Each path's last part, led by as many of its folders as it takes to tell it from its namesakes."""
    names: dict[str, str] = {}
    for _, group in groupby(sorted(paths, key=os.path.basename), os.path.basename):
        parts = {path: Path(path).parts[1:] for path in group}
        depths = range(1, max(map(len, parts.values())) + 1)
        depth = next((n for n in depths if len({each[-n:] for each in parts.values()}) == len(parts)), 1)
        names |= {path: printable("/".join(each[-depth:])) for path, each in parts.items()}
    return names


def list_named(name: str, path: str, rows: Wanted | None, alone: bool = True) -> Iterator[Item]:
    """A file that the user named. Without `rows`, a table is one document."""
    try:
        items = list_file(name, path, os.stat(reachable(path)), named=alone)
    except OSError as error:
        return iter([Skipped(name, formats.cannot_open(error).message)])
    return items if rows is None else with_rows(items, rows)


def with_rows(items: Iterable[Item], wanted: Wanted) -> Iterator[Item]:
    """Tables give way to their rows, though inside an archive only if a column is named."""
    for item in items:
        if isinstance(item, File) and item.suffix in TABLES and (wanted.text_column or not item.members):
            from docmining.reading.tables.files import list_rows

            yield from list_rows(item, replace(wanted, alone=False) if item.members else wanted)
        else:
            yield item
