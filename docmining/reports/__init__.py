"""Results as files: JSON, CSV, Excel, Word, HTML and sorted folders.

content/ works out what a report says, figures/ draws it, writers/ puts it into each format, and filing/ makes the
sorted folders. formatting.py and drawing.py hold what they share.
"""

from docmining.reports.content.breakdowns import Breakdown, breakdown
from docmining.reports.content.documents_table import to_frame
from docmining.reports.content.findings import Findings, findings
from docmining.reports.content.layouts import LAYOUT_FIELDS, check_layout, worded_layout
from docmining.reports.content.outline import skipped_runs
from docmining.reports.content.register import make_register
from docmining.reports.content.topic_counts import Tagging
from docmining.reports.content.user_columns import Columns, breakdown_columns
from docmining.reports.filing.copy_plan import plan_copies
from docmining.reports.filing.folders import check_destination, organise, zip_originals
from docmining.reports.formatting import method_name
from docmining.reports.writers.json_file import as_json
from docmining.reports.writers.suffixes import MEDIA_TYPES, check_model_output, check_outputs, render, write
from docmining.reports.writers.svg_file import map_svg, notebook_html
from docmining.reports.writers.terminal import remarks, summary

__all__ = [
    "LAYOUT_FIELDS",
    "MEDIA_TYPES",
    "Breakdown",
    "Columns",
    "Findings",
    "Tagging",
    "as_json",
    "breakdown",
    "breakdown_columns",
    "check_destination",
    "check_layout",
    "check_model_output",
    "check_outputs",
    "findings",
    "make_register",
    "map_svg",
    "method_name",
    "notebook_html",
    "organise",
    "plan_copies",
    "remarks",
    "render",
    "skipped_runs",
    "summary",
    "to_frame",
    "worded_layout",
    "write",
    "zip_originals",
]
