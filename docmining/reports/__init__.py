"""Results as files: JSON, CSV, Excel, Word, HTML and sorted folders."""

from docmining.reports.folders import check_destination, organise, zip_originals
from docmining.reports.formats import MEDIA_TYPES, check_model_output, check_outputs, render, write
from docmining.reports.json_file import as_json
from docmining.reports.terminal import summary

__all__ = [
    "MEDIA_TYPES",
    "as_json",
    "check_destination",
    "check_model_output",
    "check_outputs",
    "organise",
    "render",
    "summary",
    "write",
    "zip_originals",
]
