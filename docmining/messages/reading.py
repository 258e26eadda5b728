"""Wordings about inputs: why a file or a link was skipped."""

WORDINGS = {
    "empty": "The file is empty.",
    "reader_crashed": "The file stopped its reader, so it is probably damaged. Open it and save a new copy.",
    "reader_hung": "Reading the file took more than {seconds} seconds. Open it and save a new copy.",
}
