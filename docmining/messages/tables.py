"""Wordings about tables and their rows."""

WORDINGS = {
    "column_read": "{name}: the text was read from the column “{column}”.",
    "hidden_rows": "{name}: hidden rows were left out ({count}). To read them, unhide them or clear the filter.",
    "hidden_columns": "{name}: hidden columns were left out ({columns}).",
    "no_rows": "The table has a header but no rows.",
    "note_sheet": "The sheet holds a note, not a table of documents. To read it, save it as a file of its own.",
    "no_label": "The row has no category. Fill in its cell under {column}.",
    "bad_json_line": "The line is not valid JSON. Each line must be one whole object.",
    "no_such_column": "{name} has no column called {column}. Its columns are: {columns}.",
    "which_label_column": "Say which column of {name} holds the categories, with --label-column: {columns}.",
    "whole_data_frame": "Expected a list of texts. Pass the data frame's column that holds them.",
}
