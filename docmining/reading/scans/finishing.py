from docmining.reading.scan_sharing import Unfinished, with_scans_finished  # noqa: F401
