"""The second step of reading: scanned pages are shared among the workers, and their text completes each Document.

It is steered from the caller's process, so that one long file uses every core, each page has its own time limit
and counts as progress, and the user is asked about the model only if a page needs it.
"""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import explaining
from docmining.messages import Message
from docmining.parallel import Failure, process_map
from docmining.reading import formats
from docmining.reading.formats import Scan, as_document
from docmining.reading.items import File, skipped
from docmining.reading.parsing import TELLING_CHARACTERS, ScanOptions
from docmining.reading.pdf.paragraphs import as_text
from docmining.reading.scans import tesseract
from docmining.reading.scans.tesseract import PageText, load_engine
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.values.records import Line

Page = PageText | Failure | None  # None where it could not be made out
Recognised = Mapping[int, Page]  # by page number

# By the state of the model.
_UNREAD_PAGES = {"ready": "pages_unread", "missing": "pages_need_model", "unavailable": "pages_need_engine"}
_UNREAD_FILE = {"ready": "picture", "missing": "scan_needs_model", "unavailable": "scan_needs_engine"}

Digest = TypeVar("Digest")

FIRST_PAGES = 3  # most papers have no more, and a longer one has shown its subject by then
HELD_BYTES = 256 * limits.MB  # of scans from zips, which wait in memory so that their pages can be counted


def needs_model(message: Message) -> bool:
    """Whether this reason for skipping, or this warning, would go away if the model were downloaded."""
    return message.code in ("scan_needs_model", "pages_need_model")


def has_unread_pages(warnings: Iterable[Message]) -> bool:
    return any(warning.code in ("pages_unread", "pages_need_model") for warning in warnings)


def _has_typed_text(scan: Scan) -> bool:
    """Words on a scanned page do not count, as they may be a stamp of a kind that we do not know."""
    content = scan.content
    typed = (text for page, text in enumerate(content.typed_pages, 1) if page not in content.scanned_pages)
    return any(map(str.strip, typed))


def is_appendix(scan: Scan) -> bool:
    """Whether enough is typed before the scanned pages to say what the file is."""
    content = scan.content
    return len(content.text) + sum(map(len, content.typed_pages[: content.scanned_pages[0] - 1])) >= TELLING_CHARACTERS


def _texts_of(recognised: Recognised) -> dict[int, PageText]:
    return {number: page for number, page in recognised.items() if isinstance(page, PageText) and page.text}


def finished(scan: Scan, recognised: Recognised, state: str) -> Document | Skipped:
    """A Document whose warnings name the pages that it lacks, or a Skipped. `state` is that of the model."""
    content = scan.content
    unread = [page for page in content.scanned_pages if page not in recognised]
    illegible = sorted(page for page, text in recognised.items() if text is None)
    failed = sorted(page for page, text in recognised.items() if isinstance(text, Failure))
    texts = _texts_of(recognised)
    if not (texts or _has_typed_text(scan) or content.text.strip()):
        code = "scan_failed" if failed else "scan_illegible" if illegible else _UNREAD_FILE[state]
        return skipped(scan.file, Message(code))
    pages = [texts[page].text if page in texts else typed for page, typed in enumerate(content.typed_pages, 1)]
    lacking = ((_UNREAD_PAGES[state], unread), ("pages_illegible", illegible), ("pages_failed", failed))
    warnings = tuple(Message(code, {"pages": _ranges(numbers)}) for code, numbers in lacking if numbers)
    text = f"{content.text}\n{as_text(pages)}".strip()
    # The pictures in a Word file are numbered by themselves, and open it only if nothing is typed.
    openings = () if content.text.strip() else (line for page in texts.values() for line in page.opening)
    lines = tuple(sorted((*content.lines, *openings), key=lambda line: line.page))
    try:
        whole = replace(content, text=text, lines=lines, warnings=content.warnings + warnings)
        return as_document(scan.file, whole, scan.checksum)
    except UnreadableError as error:
        return skipped(scan.file, error.message)


def _ranges(numbers: Sequence[int]) -> str:
    """As in "2, 4–9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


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
            yield from (finished(scan, {}, tesseract.model_state()) for scan in scans)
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
        while not _texts_of(recognised) and not _has_typed_text(scan) and (more := self._next_pages(scan, recognised)):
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
        state = tesseract.model_state(named)
        if state == "missing" and may_download and may_download():
            tesseract.download_model()
        return None if state == "unavailable" else tesseract.model_folder(named)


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
    from docmining.reading.scans.recognition import recognise_page

    engine = load_engine(task.model_folder)
    try:
        return formats.guarded(recognise_page, formats.load(task.file), task.page, engine)
    except UnreadableError:
        return None
