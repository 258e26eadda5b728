"""Wordings about reports and sorted folders."""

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
}
