"""Reading every page of one file, in a way that can be stopped and taken up again."""

from pathlib import Path

from docmining.reading.items import File, suffix_of
from docmining.reading.parsing import ScanOptions
from docmining.reading.stream import Reading
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress


def read_whole(name: str, data: bytes, journal: Path, progress: Progress = no_progress) -> Document | Skipped:
    """Each page is added to the file `journal` as it comes, and is not read again by a later call."""
    file = File(name, suffix_of(name), len(data), None, data=data, named=True)
    reading = Reading(lambda: [file], 1).with_scans(ScanOptions(all_pages=True, journal=journal))
    ((document,),) = reading.digest(list, progress)
    journal.unlink(missing_ok=True)
    return document
