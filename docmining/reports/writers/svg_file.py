"""The map as a picture that stands alone, in a file or a notebook. Figures are imported late, as few runs draw any."""

from collections.abc import Sequence
from typing import BinaryIO

from docmining.errors import UsageError
from docmining.reports.content.findings import findings_of
from docmining.reports.content.outline import outline
from docmining.reports.formatting import Reportable, Translate, printable
from docmining.values.results import Grouping


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    if not isinstance(result, Grouping):
        raise UsageError("map_needs_groups")
    stream.write(map_svg(result, translate).encode())


def map_svg(result: Grouping, translate: Translate = str) -> str:
    """The map with its legend, as a picture that stands alone."""
    from docmining.reports.figures.document_map import standalone_map

    return printable(str(standalone_map(result, translate)))


def notebook_html(result: Grouping, translate: Translate = str) -> str:
    """The groups and subgroups with their ids, sizes and terms, and the map, or the findings on comments."""
    from docmining.reports.drawing import template
    from docmining.reports.figures.document_map import standalone_map

    if found := findings_of(result, translate):
        return found._repr_html_()
    drawn = standalone_map(result, translate, legend=False)
    return printable(str(template("notebook", translate, view=outline(result, translate), map=drawn)))
