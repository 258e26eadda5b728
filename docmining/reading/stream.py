"""The lazy stream of documents that every job starts from, and how its work is shared among processes."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from docmining import limits
from docmining.files import Names
from docmining.parallel import Failure, cores, process_map
from docmining.reading import formats
from docmining.reading.formats import Parsed, Scan
from docmining.reading.items import File, Item, Text, skipped, split_suffix
from docmining.reading.listing import without_page_parts
from docmining.reading.parsing import DEFAULT_OPTIONS, Options, ScanOptions
from docmining.reading.scans.scheduling import Unfinished, finished, is_appendix, with_scans_finished
from docmining.reading.scans.tesseract import model_state
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress

Digest = TypeVar("Digest")
Digester = Callable[[list[Document | Skipped]], Digest]

# Effort is counted in bytes of plain text that would take as long.
BATCH_EFFORT = 4 * limits.MB
ITEM_EFFORT = 200
INLINE_BATCHES = 2  # up to here, starting processes costs more than it saves
LOOK_AHEAD_BYTES = 32 * limits.MB
REMEMBERED_CHARACTERS = 50_000_000
REMEMBERED_OF_ONE_SIZE = 8  # files; a bound, since forms from one template may all have the same size


class Reading:
    """Documents that are read only when they are wanted. Iterating gives each input as a Document or a Skipped."""

    def __init__(
        self,
        items: Callable[[], Iterable[Item]],
        count: int = 0,
        scheduler: str | None = None,
        options: Options = DEFAULT_OPTIONS,
    ) -> None:
        if scheduler is not None:
            from docmining.reading.dask_cluster import require_dask

            require_dask()
        self._scheduler = scheduler
        self._options = options
        self._items = items
        self._count = count  # 0 if it is not known in advance

    def __iter__(self) -> Generator[Document | Skipped, None, None]:
        return self.documents()

    def documents(self, progress: Progress = no_progress) -> Generator[Document | Skipped, None, None]:
        for batch in self.digest(list, progress):
            yield from batch

    def __add__(self, other: Reading) -> Reading:
        count = self._count + other._count if self._count and other._count else 0
        return Reading(
            lambda: chain(self._items(), other._items()), count, self._scheduler or other._scheduler, self._options
        )

    def on(self, scheduler: str | None) -> Reading:
        """The same documents, read on the Dask cluster with this scheduler's address, or here if it is None."""
        return Reading(self._items, self._count, scheduler, self._options)

    def with_scans(self, options: ScanOptions) -> Reading:
        """The same documents, with their scanned pages read in this way."""
        return Reading(self._items, self._count, self._scheduler, replace(self._options, scans=options))

    def for_grouping(self, whole_texts: bool = False) -> Reading:
        """The same documents, without what neither the groups nor the records need, unless all pages are asked for.

        With `whole_texts` only scanned appendices are left out, and the documents' warnings name them.
        """
        waits = not self._options.scans.all_pages
        options = replace(self._options, appendix_waits=waits, start_is_enough=waits and not whole_texts)
        return Reading(self._items, self._count, self._scheduler, options)

    def digest(self, function: Digester[Digest], progress: Progress = no_progress) -> Iterator[Digest]:
        """Apply a picklable function to batches of documents, in the process that read them. Outcomes keep their order.

        Whatever the function does counts towards the time limit on reading.
        """
        with closing(self._parsed(function, progress)) as outcomes:
            yield from with_scans_finished(outcomes, function, self._options.scans, progress)

    def _parsed(self, function: Digester[Digest], progress: Progress) -> Generator[Digest | Unfinished, None, None]:
        done, total = 0, self._count

        def listed(count: int) -> None:
            nonlocal total
            total = count

        progress("reading", done, total)
        batches = _look_ahead(
            _batches(_with_unique_names(without_page_parts(self._items())), self._options.for_workers()), listed
        )
        outcomes = (
            _here(function, batches) if self._scheduler is None else _on_cluster(function, batches, self._scheduler)
        )
        # Closed at once, since an exception's traceback would keep the workers and the downloads going.
        with closing(batches), closing(outcomes):
            for count, outcome in outcomes:
                done += count
                progress("reading", done, total if done <= total else 0)  # one link may stand for many articles
                yield outcome


@dataclass
class _Batch:
    options: Options
    items: list[Item] = field(default_factory=list)
    size: int = 0
    effort: int = 0
    held: int = 0  # the bytes that it keeps in memory while it waits
    parsed: Parsed = field(default_factory=dict)  # earlier files of which its own may be copies
    sizes: set[int] = field(default_factory=set)  # of its files
    last_sizes: set[int] = field(default_factory=set)  # those that no file of a later batch can have

    def add(self, item: Item) -> _Batch:
        self.items.append(item)
        if isinstance(item, File):
            size, held = item.size, item.size if item.data else 0
            self.effort += formats.effort(item.suffix)
            self.sizes.add(size)
        else:
            size = held = 0 if isinstance(item, Skipped) else len(item.text)
            if isinstance(item, Text) and item.fields:
                size = held = size + sum(map(len, item.fields.values()))
        self.size += size
        self.effort += size + ITEM_EFFORT
        self.held += held + ITEM_EFFORT
        return self

    def seconds(self) -> int:
        return formats.time_limit(self.size)

    def loaded(self) -> _Batch:
        """The same batch with its files' content in hand."""
        return replace(self, items=list(map(formats.with_content, self.items)))


class _Originals:
    """What was parsed so far, so that a copy need not be. Only files of one size can be copies of each other."""

    def __init__(self) -> None:
        self._by_size: defaultdict[int, Parsed] = defaultdict(dict)
        self._characters = 0

    def keep(self, parsed: Parsed) -> None:
        for key, content in parsed.items():
            if self._characters < REMEMBERED_CHARACTERS and len(self._by_size[key.size]) < REMEMBERED_OF_ONE_SIZE:
                self._by_size[key.size][key] = content
                self._characters += len(content.text) + sum(map(len, content.typed_pages))

    def offer(self, batch: _Batch) -> _Batch:
        for size in self._by_size.keys() & batch.sizes:
            batch.parsed |= self._by_size[size]
        return batch


def _with_unique_names(items: Iterable[Item]) -> Iterator[Item]:
    names = Names(key=str)
    for item in items:
        name = names.claim(*split_suffix(item.name))
        if name == item.name:
            yield item
        else:
            yield item._replace(name=name) if isinstance(item, File | Text) else replace(item, name=name)


def _batches(items: Iterable[Item], options: Options) -> Iterator[_Batch]:
    batch = _Batch(options)
    for item in items:
        if batch.add(item).effort >= BATCH_EFFORT:
            yield batch
            batch = _Batch(options)
    if batch.items:
        yield batch


def _look_ahead(batches: Iterator[_Batch], listed: Callable[[int], None]) -> Generator[_Batch, None, None]:
    """Once the workers have their first tasks, list the rest while they start, so that progress has a total."""
    waiting: deque[_Batch] = deque()
    count = held = 0
    for number, batch in enumerate(batches, 1):
        waiting.append(batch)
        count += len(batch.items)
        held += batch.held
        # A batch that holds content was downloaded or unpacked. That is slow, so the workers must not wait for more.
        is_slow = batch.held > ITEM_EFFORT * len(batch.items)
        while waiting and (number < 2 * cores() or is_slow or held > LOOK_AHEAD_BYTES):
            held -= waiting[0].held
            yield waiting.popleft()
    listed(count)
    later: set[int] = set()
    for batch in reversed(waiting):
        batch.last_sizes = batch.sizes - later
        later |= batch.sizes
    yield from waiting


def _here(
    function: Digester[Digest], batches: Iterator[_Batch]
) -> Generator[tuple[int, Digest | Unfinished], None, None]:
    first = list(islice(batches, INLINE_BATCHES + 1))
    if len(first) <= INLINE_BATCHES and _needs_no_worker(first):
        first = [batch.loaded() for batch in first]
        if _needs_no_worker(first):  # now by their content, since a .txt may be a Word file
            yield from ((len(batch.items), _read_and_apply(function, batch)[0]) for batch in first)
            return
    yield from _in_workers(process_map, function, chain(first, batches))


def _on_cluster(
    function: Digester[Digest], batches: Iterator[_Batch], scheduler: str
) -> Generator[tuple[int, Digest | Unfinished], None, None]:
    """Each task carries its files, so other machines need not see our folders."""
    from docmining.reading.dask_cluster import connect

    with connect(scheduler) as cluster:
        yield from _in_workers(cluster.map, function, map(_Batch.loaded, batches))


def _needs_no_worker(batches: list[_Batch]) -> bool:
    items = [item for batch in batches for item in batch.items]
    files = [item for item in items if isinstance(item, File)]
    if any(file.data and formats.has_native_format(file.data) for file in files):
        return False
    if len(items) == len(files) == 1 and formats.is_small_saved_page(files[0]):
        return True  # there is no other document to protect, and a process would double the wait
    return all(file.suffix in formats.PLAIN for file in files)


def _in_workers(
    parallel_map: Callable[..., Iterator[tuple[_Batch, Any]]], function: Digester[Digest], batches: Iterable[_Batch]
) -> Iterator[tuple[int, Digest | Unfinished]]:
    originals = _Originals()
    for batch, outcome in parallel_map(
        partial(_read_and_apply, function), map(originals.offer, batches), _Batch.seconds
    ):
        if not isinstance(outcome, Failure):
            originals.keep(outcome[1])
            yield len(batch.items), outcome[0]
        elif len(batch.items) > 1:
            yield from _in_workers(parallel_map, function, (_Batch(batch.options).add(item) for item in batch.items))
        else:
            yield 1, function([skipped(batch.items[0], formats.stopped(outcome, batch.seconds()).message)])


def _read_and_apply(function: Digester[Digest], batch: _Batch) -> tuple[Digest | Unfinished, Parsed]:
    """The batch's outcome, and what was parsed for it that a later copy may need."""
    parsed = dict(batch.parsed)
    items = [formats.read_item(item, batch.options, parsed) for item in batch.items]
    if batch.options.appendix_waits:
        items = [
            finished(one, {}, model_state(batch.options.scans.model_folder))
            if isinstance(one, Scan) and is_appendix(one)
            else one
            for one in items
        ]
    ready = [item for item in items if not isinstance(item, Scan)]
    outcome = function(ready) if len(ready) == len(items) else Unfinished(items)
    new = parsed.keys() - batch.parsed.keys()
    return outcome, {key: parsed[key] for key in new if key.size not in batch.last_sizes}
