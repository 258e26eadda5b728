"""Results as files: JSON, CSV, Excel, Word, HTML and sorted folders."""

from docmining.reports.breakdowns import Breakdown, breakdown
from docmining.reports.common import method_name
from docmining.reports.copies import plan_copies
from docmining.reports.documents_table import to_frame
from docmining.reports.findings import Findings, findings
from docmining.reports.folders import check_destination, organise, zip_originals
from docmining.reports.formats import MEDIA_TYPES, check_model_output, check_outputs, render, write
from docmining.reports.json_file import as_json
from docmining.reports.layouts import LAYOUT_FIELDS, check_layout, worded_layout
from docmining.reports.notebook import map_svg, notebook_html
from docmining.reports.register import make_register
from docmining.reports.skipped import skipped_runs
from docmining.reports.terminal import remarks, summary
from docmining.reports.topic_counts import Tagging
from docmining.reports.user_columns import Columns, breakdown_columns, column_values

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
    "column_values",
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
