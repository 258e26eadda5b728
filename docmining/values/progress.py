"""How a job tells its caller how far it is."""

from collections.abc import Callable
from typing import NamedTuple

# Called with a stage ("reading", "recognising", "comparing", "grouping" or "naming"), the steps done, and the total or
# 0 if unknown. An exception raised in it cancels the job.
Progress = Callable[[str, int, int], None]


class Report(NamedTuple):
    """The latest values that a Progress was called with."""

    stage: str
    done: int = 0
    total: int = 0


def no_progress(stage: str, done: int, total: int) -> None:
    """The Progress of a caller that does not watch."""
