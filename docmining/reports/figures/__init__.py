"""Figures as inline SVG and HTML, for the offline report and the web pages alike.

They need static/figures.css and nothing else: no script and no style attribute, so they pass a strict content
security policy. Places are given in percent, so text keeps its size on any screen.
"""

from docmining.reports.figures.dendrogram import dendrogram
from docmining.reports.figures.document_map import document_map, map_of, map_points
from docmining.reports.figures.score_charts import choice_chart, confusion_table, curve_charts, score_bars, scores_table
from docmining.reports.formatting import colour_class

__all__ = [
    "choice_chart",
    "colour_class",
    "confusion_table",
    "curve_charts",
    "dendrogram",
    "document_map",
    "map_of",
    "map_points",
    "score_bars",
    "scores_table",
]
