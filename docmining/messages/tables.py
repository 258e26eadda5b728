"""Wordings about tables and their rows."""

WORDINGS = {
    "column_read": "{name}: the text was read from the column “{column}”.",
    "hidden_rows": "{name}: hidden rows were left out ({count}). To read them, unhide them or clear the filter.",
    "hidden_columns": "{name}: hidden columns were left out ({columns}).",
    "no_rows": "The table has a header but no rows.",
    "note_sheet": "The sheet holds a note, not a table of documents. To read it, save it as a file of its own.",
    "lookup_sheet": "The sheet seems to be a small list beside the documents. To read it, name its text column.",
    "report_sheet": "docmining wrote this sheet as a part of its report.",
    "sheet_not_kept": "The sheet had no documents, and was not kept when rows were removed from its file.",
    "table_again": (
        "“{name}” looks like “{earlier}”, which is here already. Of its {rows} rows, {same} are in that table too."
        " Does it replace that table, or add to it?"
    ),
    "not_a_table": "The document is not a table, so it has no rows.",
    "no_label": "The row has no category. Fill in its cell under {column}.",
    "bad_json_line": "The line is not valid JSON. Each line must be one whole object.",
    "no_such_column": "{name} has no column called {column}. Its columns are: {columns}.",
    "which_label_column": "Say which column of {name} holds the categories, with --label-column: {columns}.",
    "above_table": "This stands above the table's header, as a title does.",
    "header_row": "This was taken for the names of the columns.",
    "total_row": "This is a total.",
    "signature_row": "This belongs to the signatures or notes under the table.",
    "tally_row": "This is in a small table of counts or short labels beside the documents.",
    "blank_row": "There is no text in the column “{column}”.",
    "removed_row": "You removed this row from the earlier copy of the table, so it was left out again.",
    "hidden_row": "The row is hidden. To read it, unhide it or clear the filter.",
    "hidden_sheet": "The sheet is hidden. To read it, unhide it.",
    "no_breakdown_column": "The documents have no column called {column}. Their columns are: {columns}.",
    "no_columns": "The documents have no columns, so they cannot be counted by {column}. Read a table with several.",
    "unknown_period": "Dates cannot be counted by {period}. Choose day, month or year.",
    "pandas_missing": "A data frame needs pandas. Install it with: pip install pandas",
    "map_needs_groups": "Only groups have a map. Write this result as .html or .xlsx.",
}
