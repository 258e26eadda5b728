"""What is known of a document that is a row of a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    column: str  # the one that the text was read from
