"""Wordings about reports, records and sorted folders."""

WORDINGS = {
    "unknown_output_format": "Cannot tell the format of {name}. End its name with one of {suffixes}.",
    "output_folder_missing": "Cannot write {name}: there is no folder {folder}. Create it, or name another place.",
    "output_folder_read_only": "Cannot write {name}: the folder {folder} is read-only. Name another place.",
    "output_is_folder": "Cannot write {name}: it is a folder. Name a file.",
    "output_needs_folder": "Cannot sort into {name}: {folder} is not a folder. Name another place.",
    "output_is_input": "Writing {name} would replace one of your documents. Choose another name.",
    "model_named_as_document": "--save writes a model, so {name} would not open as a document. "
    "End its name with .dmodel. For a report, use --out.",
    "output_locked": "Cannot replace {name}: it is read-only, or open in a program such as Excel. "
    "Close it, or choose another name.",
    "disk_full": "There is no room on the disk for {name}. Free some space, or name another place.",
    "cannot_write": "Cannot write {name}: {cause}. Name another place.",
    "original_gone": "The original can no longer be read. Check that it is still in its place, and run again.",
    "output_not_ours": "{name} already exists, and docmining did not write it. Choose another name, or replace it with "
    "--force (force=True in Python).",
    "output_was_edited": "{name} may hold your changes: it has been saved since docmining wrote it, or comes from "
    "another computer or version. Choose another name, or replace it with --force (force=True in Python).",
    "output_is_special": "Cannot write {name}: it is a device or a pipe. Name a file.",
    "record_field_unknown": "A record has no field {name}. Its fields are {fields}.",
    "record_bad_date": "{value} is not a date. Type the day, month and year, such as 05/03/2024.",
    "record_bad_year": "{value} is not a year. Type four digits, such as 2024.",
    "record_bad_pages": "{value} is not a number of pages. Type a whole number, such as 3.",
    "record_year_differs": "The date is in {year}. Change the date, or empty it, to give another year.",
    "record_no_such_page": "The file has no page {page}. It ends at page {pages}.",
    "record_too_long": "That is longer than {most} characters. Shorten it.",
    "layout_unknown_field": "The layout has no field {name}. Use any of {fields}.",
    "layout_malformed": "Cannot follow the layout {layout}. Write fields in braces, with / between folders, such as "
    "{example}.",
}
