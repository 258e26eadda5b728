"""The map as a picture that stands alone, for a slide or a paper."""

from collections.abc import Sequence
from typing import BinaryIO

from docmining.errors import UsageError
from docmining.reports.common import Reportable, Translate
from docmining.reports.notebook import map_svg
from docmining.values.results import Grouping


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    if not isinstance(result, Grouping):
        raise UsageError("map_needs_groups")
    stream.write(map_svg(result, translate).encode())
