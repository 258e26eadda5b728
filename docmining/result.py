"""The fitted result behind the command line, Python and the browser. Each method is one call into stages/."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from docmining.assistant.prompts import MOST_DOCUMENTS, Prompt, describe
from docmining.assistant.replies import read_reply
from docmining.errors import DocminingError, UsageError
from docmining.files import PathLike
from docmining.fitted import Fitted
from docmining.language.wordlists import as_term
from docmining.stages import arranging, editing, learning, naming, placing, schemes, topic_editing, topic_finding
from docmining.stages.encoded import Encoded
from docmining.stages.texts import Documents, read_texts
from docmining.values.arrangement import ANSWERED, MOVED, UNGROUPED, Advice, Arrangement, Flow
from docmining.values.options import GroupingOptions
from docmining.values.progress import Progress, no_progress
from docmining.vectors.arrays import one_blas_thread

if TYPE_CHECKING:
    from docmining.assistant.chat import Assistant
    from docmining.categories import Model

_CHANGED_SHARE = 0.25  # a group that gains or loses more of its documents gets a new proposed title


@dataclass(frozen=True, eq=False)
class SavedResult:
    encoded: Encoded
    arrangement: Arrangement
    inputs: int


class Result(Fitted):
    """Titled groups that can take new documents, be corrected, and learn from that. A result never changes.

    A document goes by its id, which is its position in the input. Groups and subgroups keep their ids through edits.
    """

    # More and fewer documents

    def place(
        self, documents: Documents, *, embeddings: ArrayLike | None = None, progress: Progress = no_progress
    ) -> Result:
        """Return a result of the new documents alone, in these groups under these names."""
        return self.only_new(self.added(documents, embeddings=embeddings, progress=progress), index_of(documents))

    def only_new(self, both: Result, index: Any = None) -> Result:
        """Return the part of a result from `added` that this one lacks."""
        rows = np.arange(len(self.encoded), len(both.encoded))
        new = both.encoded.select(rows)
        corpus = replace(new.corpus, skipped=both.skipped[len(self.skipped) :])
        new = replace(new, texts=replace(new.texts, ids=new.ids - self.inputs, corpus=corpus))
        arrangement = replace(
            topic_editing.without_answers(both.arrangement.select(rows)),
            run=replace(self.arrangement.run, notes=(), choice=None, merges=None),
        )
        return Result(new, arrangement, both.inputs - self.inputs, index)

    def added(
        self,
        documents: Documents,
        *,
        ids: Sequence[int] | None = None,
        embeddings: ArrayLike | None = None,
        progress: Progress = no_progress,
    ) -> Result:
        """Return a result of the earlier documents and the new ones. Nothing that is already there moves."""
        own = self.encoded.texts.embeddings
        if not self.encoded.semantic and (own is None) != (embeddings is None):
            raise UsageError("embeddings_differ")
        new = read_texts(documents, self.inputs if ids is None else ids, self.encoded.semantic, embeddings, progress)
        if own is not None and new.embeddings is not None and own.shape[1] != new.embeddings.shape[1]:
            raise UsageError("embeddings_differ")
        with one_blas_thread():
            encoded = self.encoded.joined(new)
        inputs = self.inputs + len(new.ids) + len(new.corpus.skipped)
        return Result(encoded, self.arrangement.extended(len(new.ids)), inputs).settled(new.ids)

    def settled(self, documents: Iterable[int]) -> Result:
        """Place these documents afresh, as if they had just been added. Those that the user placed stay."""
        rows = self.encoded.rows(documents)
        rows = rows[self.arrangement.decided[rows] == 0]
        with one_blas_thread():
            settle = topic_editing.settle if self.has_topics else placing.settle
            settled = settle(self.encoded, self.arrangement, rows)
            settled = learning.follow(self.encoded, settled, rows)
        return self._with(settled.select(self.encoded.first_copies(rows)).tidied())

    def without(self, documents: Iterable[int]) -> Result:
        rows = np.delete(np.arange(len(self.encoded)), self.encoded.rows(documents))
        return Result(self.encoded.select(rows), self.arrangement.select(rows).tidied(), self.inputs, self.index)

    def purged(self) -> Result:
        """Forget the words that only removed documents had."""
        return Result(self.encoded.purged(), self.arrangement, self.inputs, self.index)

    # Correcting

    def renamed(self, group: int | str, title: str) -> Result:
        """An empty title brings back the proposed one."""
        return self._with(naming.rename(self.arrangement, self._id(group), title))

    def moved(self, documents: int | Iterable[int], to: int | str | None, *, as_answer: bool = False) -> Result:
        """Move documents to a group, by its id or its title. A new title makes a group, and None ungroups them."""
        rows = self.encoded.rows(documents if isinstance(documents, Iterable) else [documents])
        moved = self._editing.move(self.encoded, self.arrangement, rows, to, ANSWERED if as_answer else MOVED)
        return self._retitled(moved, only_new=True)

    def merged(self, *groups: int | str) -> Result:
        with one_blas_thread():
            return self._with(self._editing.merge(self.encoded, self.arrangement, list(map(self._id, groups))))

    def split(self, group: int | str, parts: int = 2) -> Result:
        with one_blas_thread():
            return self._with(self._editing.split(self.encoded, self.arrangement, self._id(group), parts))

    def with_words(self, topic: int | str, add: Iterable[str] = (), strike: Iterable[str] = ()) -> Result:
        """Change the words that stand for a topic of comments. The comments follow at once."""
        return self._with(topic_editing.edit_words(self.encoded, self.arrangement, self._id(topic), add, strike))

    def with_topics(self, comment: int, topics: Iterable[int | str]) -> Result:
        """Give a comment all its topics, as `answered` does, but let no other comment follow yet."""
        return self._with(topic_editing.answer(self.encoded, self.arrangement, comment, topics, ANSWERED).tidied())

    def with_complaint(self, comment: int, topic: int | str, is_blamed: bool = True) -> Result:
        """Say whether a comment blames one of its topics."""
        return self._with(topic_editing.set_blame(self.encoded, self.arrangement, comment, self._id(topic), is_blamed))

    def promoted(self, subgroup: int) -> Result:
        return self._with(editing.promote(self.arrangement, subgroup))

    def deleted(self, group: int | str) -> Result:
        """Without a group or subgroup that is empty."""
        return self._with(editing.delete(self.arrangement, self._id(group)))

    def regrouped(
        self,
        k: int | None = None,
        *,
        method: str = "kmeans",
        linkage: str | None = None,
        space: str = "topics",
        stop_words: Collection[str] | None = None,
        progress: Progress = no_progress,
    ) -> Result:
        """Group again. The user's names, placements, merges and splits stay."""
        options = GroupingOptions(k, method, linkage, space)
        with one_blas_thread():
            encoded = self.encoded.refitted(self.encoded.stop_words if stop_words is None else as_terms(stop_words))
            progress("grouping", 0, 0)
            if topics := topic_finding.find_topics(encoded, self.arrangement, options):
                return Result(encoded, topics, self.inputs, self.index)
            arrangement = arranging.arrange(encoded, topic_finding.without_topics(self.arrangement), options)
            progress("naming", 0, 0)
            return Result(encoded, naming.name_all(encoded, arrangement), self.inputs, self.index)

    def cut(self, k: int) -> Result:
        """Cut the tree of AGNES or DIANA into another number of groups."""
        with one_blas_thread():
            return self._with(naming.name_all(self.encoded, arranging.cut_tree(self.encoded, self.arrangement, k)))

    def renumbered(self, order: Sequence[int] = ()) -> Result:
        """Number the groups from 1: largest first, or in the `order` of all the groups' and subgroups' ids."""
        return self._with(editing.renumber(self.arrangement, order or list(self.view.sizes)))

    # Learning

    def questions(self, count: int = 1, *, skip: Iterable[int] = (), among: Iterable[int] | None = None) -> list[int]:
        """The documents most worth an answer. None has been answered, or has the text of one that has."""
        is_closed = self.arrangement.by_user | np.isin(self.encoded.ids, list(skip))
        is_wanted = ~is_closed if among is None else ~is_closed & np.isin(self.encoded.ids, list(among))
        tags = self.view.tags if self.has_topics else None
        with one_blas_thread():
            return learning.choose_questions(self._learner, tags, count, is_wanted, is_closed)

    def guesses(self, document: int, count: int = 3) -> list[int]:
        """The groups that a document is likeliest to belong in."""
        [row], groups = self.encoded.rows([document]), np.array(self.view.group_ids)
        point = self.encoded.texts.distinct.point_of[row]
        if point < 0 or not len(groups):
            return []
        with one_blas_thread():
            return groups[self._learner.ranking(point)[:count]].tolist()

    def answered(self, answers: Mapping[int, str | int | Sequence[str | int] | None]) -> Result:
        """Put documents into groups or subgroups, by id or title, and let others follow. A new title makes a group."""
        arrangement = self.arrangement
        for document, to in answers.items():
            arrangement = topic_editing.answer(self.encoded, arrangement, document, to, ANSWERED)
        return self._retitled(self._with(arrangement)._followed)

    def flows(self) -> list[Flow]:
        """What `followed` would move: for each pair of groups, the documents that go from one to the other."""
        return learning.flows(self.encoded.ids, self.arrangement, self._followed)

    def followers(self) -> dict[int, int]:
        """The same documents, each with its new group or subgroup."""
        return dict(sorted((document, flow.target) for flow in self.flows() for document in flow.documents))

    def followed(self, only: Iterable[int] | None = None) -> Result:
        """Let the other documents, or only these, follow those that the user has placed."""
        rows = self.encoded.with_copies(self.encoded.rows(self.encoded.ids if only is None else only))
        return self._retitled(learning.partly(self.arrangement, self._followed, rows))

    def with_names(self, names: Iterable[str] | Mapping[str, Iterable[str]]) -> Result:
        """Start from the names of a filing scheme. Each takes the documents that are about it."""
        if self.has_topics:
            return self._with(topic_finding.from_names(self.encoded, self.arrangement, names))
        names = list(filter(None, map(naming.as_own_title, [names] if isinstance(names, str) else names)))
        with one_blas_thread():
            return self._retitled(schemes.from_names(self.encoded, self.arrangement, names)) if names else self

    def leftovers(self) -> list[int]:
        """Ungrouped documents that would make a group."""
        return self.encoded.ids[schemes.leftovers(self.encoded, self.arrangement)].tolist()

    # Asking a language model

    def prompt(self, wish: str = "") -> str:
        """A text for any chat model, which asks it to name the groups and to file a sample. Nothing is sent."""
        return self._prompt(wish).text

    def with_reply(self, reply: str) -> Result:
        """Take the scheme in a model's reply to `prompt`. What the user has named and placed stays."""
        return self.advised(self.advice_in(reply))

    def with_assistant(
        self, assistant: Assistant, wish: str = "", *, second_round: bool = False, progress: Progress = no_progress
    ) -> Result:
        """The same through a server. A second round sends the documents that are doubtful after the first."""
        return self.advised(self.advice_from(assistant, wish, second_round, progress))

    def advice_in(self, reply: str) -> Advice:
        prompt = self._prompt("")
        return read_reply(reply, prompt.code, list(prompt.lines))

    def advice_from(self, assistant: Assistant, wish: str, second_round: bool, progress: Progress) -> Advice:
        from docmining.assistant.consulting import consult

        prompt = self._prompt(wish)
        advice = consult(assistant, prompt, Advice(), progress)
        if second_round:
            doubtful = self.advised(advice).questions(len(prompt.lines), skip=prompt.lines)
            advice = consult(assistant, replace(prompt, lines=describe(self.encoded, doubtful)), advice, progress)
        return advice

    def advised(self, advice: Advice) -> Result:
        with one_blas_thread():
            return self._with(schemes.file_as_advised(self.encoded, self.arrangement, advice))

    def _prompt(self, wish: str) -> Prompt:
        return Prompt(self._sample, len(self.encoded), self.has_topics, schemes.users_folders(self.arrangement), wish)

    @cached_property
    def _sample(self) -> dict[int, str]:
        """It follows from the documents alone, so that a reply outlasts the user's edits."""
        return describe(self.encoded, self._with(Arrangement.blank(len(self.encoded))).questions(MOST_DOCUMENTS))

    # Keeping

    def to_model(self, progress: Progress = no_progress) -> Model:
        """A model that puts other documents into these groups, for `categorise`."""
        from docmining.categories.training import train_on

        titles = {group.id: group.title for group in self.groups}
        taught = np.where(self.view.is_folded, UNGROUPED, self.view.groups).tolist()
        return train_on(self.encoded.corpus, [titles.get(group) for group in taught], progress)

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write a .dresult file. It holds the documents' words, so share it as you would share them."""
        from docmining.overwriting import originals, writing_output
        from docmining.storage import dump

        with writing_output(path, originals(self.documents, self.skipped), force) as stream:
            dump(SavedResult(self.encoded.purged(), self.arrangement, self.inputs), stream)

    def _id(self, group: int | str) -> int:
        return (
            (naming.titled(self.arrangement, group, self.view.group_ids) or UNGROUPED)
            if isinstance(group, str)
            else group
        )

    def _with(self, arrangement: Arrangement) -> Result:
        return Result(self.encoded, arrangement, self.inputs, self.index)

    def _retitled(self, arrangement: Arrangement, only_new: bool = False) -> Result:
        after = self._with(arrangement.tidied())
        before = self.view.sizes
        changed = [
            id
            for id, size in after.view.sizes.items()
            if id not in before or (not only_new and abs(size - before[id]) > _CHANGED_SHARE * before[id])
        ]
        with one_blas_thread():
            return self._with(naming.name_some(self.encoded, after.arrangement, changed)) if changed else after

    @property
    def _editing(self) -> Any:
        return topic_editing if self.has_topics else editing

    @cached_property
    def _followed(self) -> Arrangement:
        with one_blas_thread():
            return learning.follow(self.encoded, self.arrangement)

    @cached_property
    def _learner(self) -> learning.Learner:
        return learning.Learner(self.encoded, self.arrangement, self.view.group_ids)


def load(path: PathLike) -> Result:
    """Open a result that `Result.save` wrote."""
    from docmining.storage import parse

    try:
        with open(path, "rb") as stream:
            saved = parse(SavedResult, stream, str(path))
    except OSError as error:
        raise DocminingError("result_unreadable", name=str(path), cause=error.strerror or str(error)) from error
    return Result(saved.encoded, saved.arrangement, saved.inputs)


def as_terms(words: Collection[str]) -> frozenset[str]:
    return frozenset(map(as_term, [words] if isinstance(words, str) else words))


def index_of(documents: object) -> Any:
    """A list has a method of that name, and a pandas Series the labels of its rows."""
    index = getattr(documents, "index", None)
    return None if callable(index) else index
