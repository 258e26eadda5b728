"""The second step of reading: the pages that the parsers found to be scanned are shared among the workers.

It is steered from the caller's process, so that one long file uses every core, each page has its own time limit
and counts as progress, and the user is asked about the model only if a page needs it.
"""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import explaining
from docmining.reading import formats
from docmining.reading.formats import Scan
from docmining.reading.items import File
from docmining.reading.parsing import ScanOptions
from docmining.reading.scans import model
from docmining.reading.scans.documents import Page, PageText, Recognised, finished, has_typed_text, texts_of
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.values.records import Line
from docmining.workers import Failure, process_map

Digest = TypeVar("Digest")

FIRST_PAGES = 3  # most papers have no more, and a longer one has shown its subject by then
HELD_BYTES = 256 * limits.MB  # of scans from zips, which wait in memory so that their pages can be counted


class Unfinished(NamedTuple):
    """Stands for the digest of a batch that has scans in it."""

    items: list[Document | Skipped | Scan]

    @property
    def scans(self) -> list[Scan]:
        return [item for item in self.items if isinstance(item, Scan)]


def with_scans_finished(
    outcomes: Iterable[Digest | Unfinished],
    function: Callable[[list[Document | Skipped]], Digest],
    options: ScanOptions,
    progress: Progress,
) -> Generator[Digest, None, None]:
    """The same outcomes in the same order, each unfinished one replaced by its digest."""
    recognition = _Recognition(options, progress)
    for waiting in _gathered(outcomes):
        scans = [scan for outcome in waiting if isinstance(outcome, Unfinished) for scan in outcome.scans]
        with closing(recognition.documents(scans)) as documents:
            for outcome in waiting:
                if isinstance(outcome, Unfinished):
                    yield function([next(documents) if isinstance(one, Scan) else one for one in outcome.items])
                else:
                    yield outcome


def _gathered(outcomes: Iterable[Digest | Unfinished]) -> Iterator[list[Digest | Unfinished]]:
    """Outcomes pass singly up to the first scan. From there they wait, since the time left needs a count of pages."""
    waiting, held = [], 0
    for outcome in outcomes:
        waiting.append(outcome)
        if isinstance(outcome, Unfinished):
            held += sum(len(scan.file.data or b"") for scan in outcome.scans)
        if held > HELD_BYTES or not isinstance(waiting[0], Unfinished):
            yield waiting
            waiting, held = [], 0
    yield waiting


class _Task(NamedTuple):
    file: File
    page: int
    model_folder: str


class _Recognition:
    def __init__(self, options: ScanOptions, progress: Progress) -> None:
        self._options = options
        self._progress = progress
        self._done = self._total = 0
        self._known: dict[str, dict[int, Page]] = {}  # by checksum, for the copies of a file

    def documents(self, scans: list[Scan]) -> Generator[Document | Skipped, None, None]:
        if self._model_folder is None:
            yield from (finished(scan, {}, model.model_state()) for scan in scans)
            return
        kept = _read_journal(self._options.journal)
        new = {scan.checksum: scan for scan in scans if scan.checksum not in self._known}
        plans = {checksum: self._next_pages(scan, kept) for checksum, scan in new.items()}
        with closing(self._recognised(zip(new.values(), plans.values(), strict=True))) as pages:
            for scan in scans:
                if scan.checksum not in self._known:
                    recognised: dict[int, Page] = {**kept, **dict(islice(pages, len(plans[scan.checksum])))}
                    self._known[scan.checksum] = self._until_legible(scan, recognised)
                yield finished(scan, self._known[scan.checksum], "ready")

    def _until_legible(self, scan: Scan, recognised: dict[int, Page]) -> dict[int, Page]:
        """Blank or illegible first pages say nothing of the rest."""
        while not texts_of(recognised) and not has_typed_text(scan) and (more := self._next_pages(scan, recognised)):
            recognised.update(self._recognised([(scan, more)]))
        return recognised

    def _next_pages(self, scan: Scan, recognised: Recognised) -> list[int]:
        pages = [page for page in scan.content.scanned_pages if page not in recognised]
        return pages if self._options.all_pages else pages[: max(FIRST_PAGES, len(recognised))]

    def _recognised(self, plans: Iterable[tuple[Scan, list[int]]]) -> Generator[tuple[int, Page], None, None]:
        assert self._model_folder is not None
        tasks = [_Task(scan.file, page, self._model_folder) for scan, pages in plans for page in pages]
        self._total += len(tasks)
        self._progress("recognising", self._done, self._total)
        with closing(process_map(_recognise, tasks, lambda task: formats.time_limit(task.file.size))) as outcomes:
            for task, outcome in outcomes:
                if not isinstance(outcome, Failure):  # a later reading may have better luck
                    _add_to_journal(self._options.journal, task.page, outcome)
                self._done += 1
                self._progress("recognising", self._done, self._total)
                yield task.page, outcome

    @cached_property
    def _model_folder(self) -> str | None:
        named, may_download = self._options.model_folder, self._options.may_download
        state = model.model_state(named)
        if state == "missing" and may_download and may_download():
            model.download_model()
        return None if state == "unavailable" else model.model_folder(named)


def _read_journal(path: Path | None) -> dict[int, PageText | None]:
    """A journal holds the pages of one file that are recognised so far, so that a stopped reading can go on."""
    pages = {}
    for entry in path.read_bytes().splitlines() if path and path.exists() else ():
        with suppress(ValueError):  # the entry that was being written at the stop
            number, text, opening = json.loads(entry)
            pages[number] = None if text is None else PageText(text, tuple(map(Line._make, opening)))
    return pages


def _add_to_journal(path: Path | None, number: int, page: PageText | None) -> None:
    if path:
        with explaining(path), path.open("a", encoding="ascii") as stream:
            stream.write("\n" + json.dumps([number, *(page or (None, ()))]))


def _recognise(task: _Task) -> PageText | None:
    from docmining.reading.scans.engine import load_engine
    from docmining.reading.scans.recognising import recognise_page

    engine = load_engine(task.model_folder)
    try:
        return formats.guarded(recognise_page, formats.load(task.file), task.page, engine)
    except UnreadableError:
        return None
