"""The links in a list as people keep it: numbered, beside titles, or in the cells of a table."""

import re
from collections.abc import Iterator

from docmining.reading.delimited import separated_rows

_LINK = re.compile(r'https?://[^\s<>"“”]+', re.IGNORECASE)


def links_in(text: str, is_table: bool = False) -> Iterator[str]:
    """A line without http:// is given as it stands: it is either a bare link, or to be listed as skipped."""
    lines = [line for line in map(str.strip, text.splitlines()) if not line.startswith("#")]
    if is_table:  # where a comma ends a link instead of being part of it
        lines = ["\t".join(row).strip() for row in separated_rows(iter(lines))]
    for line in filter(None, lines):
        yield from map(_without_punctuation, _LINK.findall(line) or [line])


def _without_punctuation(link: str) -> str:
    link = link.rstrip(".,;") or link
    return link.removesuffix(")") if link.count(")") > link.count("(") else link
