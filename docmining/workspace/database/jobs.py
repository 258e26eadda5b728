"""The record of unfinished work, which outlasts the server, and its options. running/ carries it out."""

from dataclasses import dataclass

from docmining.errors import ConflictError, NotFoundError, UsageError, require_one_of
from docmining.messages import Message
from docmining.reading.links.selection import DEFAULT_ARTICLES, Sites, typed_day
from docmining.storage import from_json, to_json
from docmining.values.options import GroupingOptions
from docmining.workspace.database.collection import Collection

# A job that was interrupted this often may be what brings the computer down, so it waits for the user.
MOST_ATTEMPTS = 3
# The jobs that bring documents: an upload, sites' new articles, tables by another column, and scans that were skipped.
READING = ("add", "refresh", "reread", "recognise")
# Failures that a full disk causes. The runner takes such work up again by itself.
WANTING_ROOM = ("data_folder_failed", "disk_full")


@dataclass(frozen=True)
class Options:
    k: int | None = None  # None: chosen from the documents
    method: str = "kmeans"
    linkage: str | None = None
    space: str = "topics"
    stop_words: str = ""  # as typed
    semantic: bool = False  # whether sentence embeddings are used too
    # These are for one job only.
    text_column: str | None = None
    earlier_table: str | None = None  # for a table that looks like an earlier one: replace or add
    mends: str | None = None  # the skipped file that the user says this upload stands for
    document: int | None = None  # a sheet that is to be read by row
    labels: str | None = None  # for comparing methods: one of method_trials.label_sources
    names: str = ""  # a filing scheme to start from, a name a line
    from_folders: bool = False  # the uploaded subfolders are that scheme
    follow: bool = False  # a link to a section page stands for its articles
    most_articles: int | None = None
    since: str | None = None  # a day, as typed
    source: str | None = None  # a list's new one: a collection's id, or "" for the built-in sections

    def __post_init__(self) -> None:
        GroupingOptions(self.k, self.method, self.linkage, self.space)
        if self.semantic and self.space == "tfidf":
            raise UsageError("embeddings_need_topics")
        if self.earlier_table is not None:
            require_one_of("earlier_table", self.earlier_table, ("replace", "add"))
        self.sites()

    def sites(self) -> Sites:
        articles = DEFAULT_ARTICLES if self.most_articles is None else self.most_articles
        return Sites(self.follow, articles, typed_day(self.since) if self.since else None)

    def lasting(self) -> "Options":
        """Those that a collection keeps for its next grouping."""
        return Options(self.k, self.method, self.linkage, self.space, self.stop_words, self.semantic)


@dataclass(frozen=True)
class Job:
    id: int
    kind: str  # one of READING, or regroup, cut, recategorise, compare or erase
    state: str
    options: Options
    error: Message | None
    attempts: int

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def waits_for_room(self) -> bool:
        return self.error is not None and self.error.code in WANTING_ROOM


def unfinished(collection: Collection) -> list[Job]:
    return [
        Job(id, kind, state, from_json(options, Options), error and from_json(error, Message), attempts)
        for id, kind, state, options, error, attempts in collection.rows("SELECT * FROM jobs ORDER BY id")
    ]


def find(collection: Collection, id: int) -> Job:
    for job in unfinished(collection):
        if job.id == id:
            return job
    raise NotFoundError("job_gone")


def create(collection: Collection, kind: str, options: Options, state: str = "waiting") -> int:
    """A new job takes the place of a stopped one of its kind, unless that one holds documents."""
    with collection.writing():
        if kind not in READING:
            collection.run("DELETE FROM jobs WHERE kind = ? AND state IN ('cancelled', 'failed')", kind)
        statement = "INSERT INTO jobs (kind, state, options) VALUES (?, ?, ?)"
        return collection.run(statement, kind, state, to_json(options))


def claim(collection: Collection) -> Job | None:
    """Take the next job. One that is marked as running was interrupted, since each collection has one runner."""
    with collection.writing():
        for job in unfinished(collection):
            if job.is_active and job.attempts >= MOST_ATTEMPTS:
                stop(collection, job.id, Message("job_interrupted"))
            elif job.is_active:
                collection.run("UPDATE jobs SET state = 'running', attempts = attempts + 1 WHERE id = ?", job.id)
                return job
    return None


def finish(collection: Collection, id: int) -> None:
    """Call in the transaction that stores the outcome. It fails that transaction if the job was cancelled."""
    if find(collection, id).state != "running":
        raise ConflictError("job_gone")
    collection.run("DELETE FROM jobs WHERE id = ?", id)


def stop(collection: Collection, id: int, error: Message | None = None) -> None:
    """Record a failure, or without an error a cancellation. Only erasing cannot be cancelled."""
    state, stored = ("failed", to_json(error)) if error else ("cancelled", None)
    collection.run(
        "UPDATE jobs SET state = ?, error = ? WHERE id = ? AND state IN ('waiting', 'running')"
        " AND (kind != 'erase' OR ?)",
        *(state, stored, id, error is not None),
    )


def retry(collection: Collection, id: int, options: Options) -> None:
    with collection.writing():
        if not find(collection, id).is_active:
            statement = "UPDATE jobs SET state = 'waiting', error = NULL, attempts = 0, options = ? WHERE id = ?"
            collection.run(statement, to_json(options), id)


def resume(collection: Collection) -> None:
    """Let the jobs that a full disk stopped go on."""
    for job in unfinished(collection):
        if job.waits_for_room:
            retry(collection, job.id, job.options)


def discard(collection: Collection, id: int) -> None:
    """Give up a stopped job, and erase the documents that were given to it."""
    with collection.writing():
        job = find(collection, id)
        if job.is_active:
            raise ConflictError("job_active")
        for table in "sites", "listed", "tables":
            collection.run(f"DELETE FROM {table} WHERE job = ?", id)
        collection.run("DELETE FROM jobs WHERE id = ?", id)
        if job.kind in (*READING, "erase"):
            collection.run("DELETE FROM skipped WHERE job = ?", id)
            if job.kind != "add":  # it read files that stay in use
                collection.run("UPDATE documents SET file = NULL WHERE job = ?", id)
            create(collection, "erase", Options())
