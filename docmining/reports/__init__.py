"""Results as files: JSON, CSV, Excel, Word, HTML and sorted folders."""
