"""How many comments raise, praise and blame each topic. Every report and page takes its numbers from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.reports.content.user_columns import Columns
from docmining.reports.formatting import Reportable, Translate
from docmining.values.results import GENERAL, GIBBERISH, SUBJECT, TONES, Group, Grouping, Mention

_ROLES = SUBJECT, GENERAL, GIBBERISH  # in the order of a report


@dataclass(frozen=True)
class TopicCount:
    id: int | None  # None for the comments that have no topic
    title: str
    role: str | None
    comments: int  # that have it, as their main topic or not
    share: float  # of all comments
    complaints: int
    complaint_share: float  # of its own comments
    praise: int

    @property
    def neither(self) -> int:
        return self.comments - self.complaints - self.praise


@dataclass(frozen=True, eq=False)
class Tagging:
    """Each pair of a comment and one of its topics. A comment goes by its row in `columns.documents`."""

    groups: Sequence[Group]
    columns: Columns
    fits: np.ndarray  # of each comment, with its main topic
    rows: np.ndarray
    topics: np.ndarray  # their ids
    tones: np.ndarray  # 1 for praise, -1 for blame, or 0
    mentions: Callable[[list[int]], list[tuple[Mention, ...]]]  # of the comments in some rows

    def __len__(self) -> int:
        return len(self.fits)

    def having(self, topic: int | None, tone: int | None = None) -> np.ndarray:
        """The rows of the comments that have a topic, or given None, that have none."""
        if topic is None:
            return np.flatnonzero(self.breadths == 0) if not tone else self.rows[:0]
        is_pair = self.topics == topic
        return self.rows[is_pair if tone is None else is_pair & (self.tones == tone)]

    def flags(self, rows: np.ndarray) -> np.ndarray:
        """For every comment, whether it is in these rows."""
        return np.bincount(rows, minlength=len(self)) > 0

    @cached_property
    def breadths(self) -> np.ndarray:
        """How many topics each comment has."""
        return np.bincount(self.rows, minlength=len(self))

    @cached_property
    def complains(self) -> np.ndarray:
        """Whether each comment blames anything."""
        return self.flags(self.rows[self.tones < 0])

    def counts(self, _: Translate = str) -> list[TopicCount]:
        """The subjects, the most raised first, then the bare verdicts, the gibberish and the comments left over."""
        counted = [self._count(group.id, group.title, group.role) for group in self.groups]
        counted.sort(key=lambda one: (_ROLES.index(one.role or SUBJECT), -one.comments, one.title))
        left_over = self._count(None, _("Ungrouped"), None)
        return [*counted, left_over] if left_over.comments else counted

    def _count(self, id: int | None, title: str, role: str | None) -> TopicCount:
        comments, complaints, praise = (len(self.having(id, tone)) for tone in (None, -1, 1))
        share, complaint_share = comments / (len(self) or 1), complaints / (comments or 1)
        return TopicCount(id, title, role, comments, share, complaints, complaint_share, praise)


def are_comments(result: Reportable) -> bool:
    return isinstance(result, Grouping) and any(group.role for group in result.groups) and bool(result.documents)


def tagging_of(result: Reportable) -> Tagging | None:
    """None unless the documents are comments."""
    if not (isinstance(result, Grouping) and are_comments(result)):
        return None
    placed, signs = result.documents, dict(zip(TONES, (0, 1, -1), strict=True))
    pairs = [(row, topic.group, signs[topic.tone]) for row, one in enumerate(placed) for topic in one.topics]
    rows, topics, tones = np.array(pairs, int).reshape(-1, 3).T.copy()
    columns, fits = Columns([one.document for one in placed]), np.array([one.fit for one in placed])
    return Tagging(result.groups, columns, fits, rows, topics, tones, lambda some: [placed[at].topics for at in some])
