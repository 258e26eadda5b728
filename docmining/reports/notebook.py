"""How a result shows itself in a notebook. The figures are imported late, since most runs draw none."""

from docmining.reports.common import Translate, printable
from docmining.reports.findings import findings_of
from docmining.reports.outline import outline
from docmining.values.results import Grouping


def map_svg(result: Grouping, translate: Translate = str) -> str:
    """The map with its legend, as a picture that stands alone."""
    from docmining.reports.figures.document_map import standalone_map

    return printable(str(standalone_map(result, translate)))


def notebook_html(result: Grouping, translate: Translate = str) -> str:
    """The groups and subgroups with their ids, sizes and terms, and the map, or the findings on comments."""
    from docmining.reports.figures.document_map import standalone_map
    from docmining.reports.figures.drawing import template

    if found := findings_of(result, translate):
        return found._repr_html_()
    drawn = standalone_map(result, translate, legend=False)
    return printable(str(template("notebook", translate, view=outline(result, translate), map=drawn)))
