"""What a register says of an official paper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    """A field is None where the paper lacks it, or it cannot be read with confidence."""

    kind: str | None = None
    number: str | None = None
    date: str | None = None  # YYYY-MM-DD
    year: int | None = None
    issuer: str | None = None
    subject: str | None = None
    pages: int | None = None


NO_RECORD = Record()
