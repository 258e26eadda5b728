"""What a result shows. All of it follows from the two halves, and is worked out on first use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from docmining.comments import discovery
from docmining.comments.lexicon import reading
from docmining.errors import UsageError, require_one_of
from docmining.messages import Message
from docmining.stages import arranging, view
from docmining.stages.encoded import Encoded
from docmining.stages.view import View
from docmining.translations import LANGUAGES, translations
from docmining.values.arrangement import UNGROUPED, Arrangement
from docmining.values.documents import Skipped, tables_of
from docmining.values.results import Choice, Group, Grouping, Mention, Placement, Tree

if TYPE_CHECKING:
    from docmining.reports import Findings, Tagging

_LEAST_SIMILAR = 0.1  # the cosine under which two documents have nothing in common


class Fitted(Grouping):
    encoded: Encoded
    arrangement: Arrangement
    inputs: int  # how many there were, skipped ones too
    index: Any  # of the pandas Series that they came from, or None

    def __init__(self, encoded: Encoded, arrangement: Arrangement, inputs: int = 0, index: Any = None) -> None:
        inputs = max(inputs, int(encoded.ids.max(initial=-1)) + 1)
        vars(self).update(encoded=encoded, arrangement=arrangement, inputs=inputs, index=index)

    @cached_property
    def view(self) -> View:
        return View(self.encoded, self.arrangement)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return view.list_groups(self.view)

    @cached_property
    def documents(self) -> tuple[Placement, ...]:
        return view.list_placements(self.view)

    @property
    def has_topics(self) -> bool:
        """Whether these are comments, each of which may be in several groups."""
        return self.arrangement.has_topics

    @cached_property
    def tagged(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For every topic of every comment: the two ids, and 1 for praise, -1 for blame or 0. It needs no clauses."""
        pairs = self.view.tags.pairs
        return self.encoded.ids[pairs.rows], pairs.topics, pairs.tones

    def topics_of(self, documents: Iterable[int]) -> dict[int, tuple[Mention, ...]]:
        return self.view.tags.mentions(self.encoded.rows(documents))

    def word_counts(self, topic: int) -> tuple[dict[str, int], dict[str, int]]:
        """How many comments use each of a topic's words, and each of some words that it might take."""
        node, uses = self.arrangement.node(topic), self.encoded.comments.uses
        taken = {word for other in self.arrangement.nodes.values() for word in other.words}
        offers = discovery.offers(self.encoded.survey, node.words, taken | set(node.topic.struck if node.topic else ()))
        own, others = (dict(zip(words, uses(words).tolist(), strict=True)) for words in (node.words, offers))
        return own, others

    def using(self, word: str) -> np.ndarray:
        """The ids of the comments that use a word, however they shorten it."""
        comments = self.encoded.comments
        return self.encoded.ids[np.unique(comments.clauses.row_of[comments.find([reading(word)]).at])]

    @property
    def labels(self) -> list[int | None]:
        """A group's id, or None, for every input."""
        labels = np.full(self.inputs, UNGROUPED)
        labels[self.encoded.ids] = self.view.groups
        return [None if label == UNGROUPED else label for label in labels.tolist()]

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.encoded.corpus.skipped

    @property
    def method(self) -> str:
        return self.arrangement.run.options.method

    @property
    def notes(self) -> tuple[Message, ...]:
        empty = [node for id, node in self.arrangement.nodes.items() if node.is_listed and not self.view.sizes[id]]
        unmatched = (Message("name_unmatched", {"title": node.shown}) for node in empty if not node.words)
        return (*self.arrangement.run.notes, *unmatched)

    @property
    def choice(self) -> Choice | None:
        choice = self.arrangement.run.choice
        return choice if choice and choice.k == len(self.groups) else None

    @property
    def tree(self) -> Tree | None:
        merges = self.arrangement.run.merges
        if merges is None:
            return None
        return Tree(merges, self.arrangement.leaves, arranging.groups_by_level(self.encoded, self.arrangement))

    @property
    def vectors(self) -> np.ndarray:
        return self.encoded.vectors

    @property
    def title(self) -> str:
        return self.arrangement.run.title

    @property
    def tables(self) -> Any:
        """The tables that the documents are rows of, each with the column that was read."""
        return tables_of(self.encoded.corpus.entries)

    @property
    def grouping(self) -> Grouping:
        """The same as a plain value."""
        return Grouping(**{field.name: getattr(self, field.name) for field in fields(Grouping)})

    def similar(self, document: int, count: int = 5) -> list[int]:
        [row], originals = self.encoded.rows([document]), self.encoded.originals
        scores = np.where(self.view.is_folded | (originals == originals[row]), 0, self.vectors @ self.vectors[row])
        best = np.argsort(-scores, kind="stable")[:count]
        return self.encoded.ids[best[scores[best] >= _LEAST_SIMILAR]].tolist()

    def nearest_groups(self, group: int) -> list[int]:
        order = np.argsort(-self.view.centres @ self.view.centre(group), kind="stable")
        return [id for id in np.array(self.view.group_ids)[order].tolist() if id != group]

    def deciding_terms(self, document: int, group: int, count: int = 8) -> list[str]:
        """The terms of a document that pull it hardest towards a group."""
        if words := self.arrangement.node(group).words:
            hits, [row] = self.encoded.comments.find(words), self.encoded.rows([document])
            used = np.unique(hits.word[self.encoded.comments.clauses.row_of[hits.at] == row])
            return [words[word] for word in used[:count]]
        space, counts = self.encoded.encoder.space, self.encoded.counts[self.encoded.rows([document])]
        pulls = np.log1p(counts.data) * (
            space.term_vectors[counts.indices] @ self.view.centre(group)[: space.term_vectors.shape[1]]
        )
        terms = [space.terms[counts.indices[at]] for at in np.argsort(-pulls)[: 4 * count] if pulls[at] > 0]
        # The space also holds the syllables of words, which explain nothing beside the word itself.
        return [term for term in terms if not any(term != other and term in other.split() for other in terms)][:count]

    def to_frame(self) -> Any:
        """A pandas data frame with a row for every input. That of a skipped one is empty."""
        from docmining import reports

        frame = reports.to_frame(self, index=self.encoded.ids).reindex(range(self.inputs))
        return frame if self.index is None else frame.set_axis(self.index)

    def breakdown(self, column: str, period: Literal["day", "month", "year"] | None = None) -> Any:
        """Count each group's documents by another column of their table, or by kind, issuer or year."""
        from docmining import reports

        return reports.breakdown(self.tagging if self.has_topics else self, column, period=period)

    def findings(self, language: str = "en") -> Findings:
        """What comments come to: a few sentences, and each topic's counts and quotes."""
        from docmining import reports

        if not self.has_topics:
            raise UsageError("no_findings")
        require_one_of("language", language, tuple(LANGUAGES))
        return reports.findings(self.tagging, translations(language).gettext)

    @cached_property
    def tagging(self) -> Tagging:
        """What the reports count comments from."""
        from docmining import reports

        def mentions(rows: list[int]) -> list[tuple[Mention, ...]]:
            found = self.view.tags.mentions(np.array(rows, int))
            return [found.get(id, ()) for id in self.encoded.ids[rows].tolist()]

        pairs, columns = self.view.tags.pairs, reports.Columns(self.encoded.corpus.entries)
        return reports.Tagging(self.groups, columns, self.view.fits, pairs.rows, pairs.topics, pairs.tones, mentions)

    def map_svg(self) -> str:
        from docmining import reports

        return reports.map_svg(self)

    def __repr__(self) -> str:
        sizes = Counter(self.tagged[1].tolist()) if self.has_topics else self.view.sizes
        groups = "".join(f"\n  {group.id}: {group.title} ({sizes[group.id]})" for group in self.groups)
        return f"<Result of {len(self.encoded)} documents, {len(self.skipped)} skipped{groups}>"

    def _repr_html_(self) -> str:
        from docmining import reports

        return reports.notebook_html(self)
