"""Results as files: JSON, CSV, Excel, Word, HTML and sorted folders."""

from docmining.reports.copies import plan_copies
from docmining.reports.folders import check_destination, organise, zip_originals
from docmining.reports.formats import MEDIA_TYPES, check_model_output, check_outputs, render, write
from docmining.reports.json_file import as_json
from docmining.reports.layouts import LAYOUT_FIELDS, check_layout
from docmining.reports.terminal import summary

__all__ = [
    "LAYOUT_FIELDS",
    "MEDIA_TYPES",
    "as_json",
    "check_destination",
    "check_layout",
    "check_model_output",
    "check_outputs",
    "organise",
    "plan_copies",
    "render",
    "summary",
    "write",
    "zip_originals",
]
