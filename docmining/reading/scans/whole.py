from docmining.reading.scan_whole import read_whole  # noqa: F401
