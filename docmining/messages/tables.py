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
    "above_table": "This stands above the table's header, as a title does.",
    "header_row": "This was taken for the names of the columns.",
    "total_row": "This is a total.",
    "signature_row": "This belongs to the signatures or notes under the table.",
    "tally_row": "This is in a further table that holds counts or short labels, not documents.",
    "blank_row": "There is no text in the column “{column}”.",
    "hidden_row": "The row is hidden. To read it, unhide it or clear the filter.",
    "hidden_sheet": "The sheet is hidden. To read it, unhide it.",
}
