"""How documents are to be read and grouped."""

from dataclasses import dataclass

from docmining.errors import UsageError, require_one_of
from docmining.reading.links.selection import DEFAULT_ARTICLES, Sites, typed_day
from docmining.values.options import GroupingOptions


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
    labels: str | None = None  # for comparing methods: one of comparisons.label_sources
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
