"""Learning from answers by changing the topics' words, so that the user can read all that was learnt."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy import sparse

from docmining.comments.lexicon import aspects
from docmining.comments.survey import Survey
from docmining.values.results import Topic

_LEAST_ANSWERS = 3  # that speak for a change; fewer are exceptions
_LEAST_RIGHT = 0.7  # of the answered comments that new words would bring in
_MAJORITY = 0.6  # of the answers about a found topic
_MOST_RIGHT = 0.3  # of those that a word brought in, for it to be struck
_CHANCE_OF_ASPECT, _CHANCE_OF_WORD = 0.4, 0.002  # there are far more words than aspects to be right by luck
_MOST_ADDED = 5  # in one round
_EASY_LENGTH = 40  # syllables; a longer comment takes longer to answer, and says less of each word
_PLAIN = 2  # words of topics in a comment that is a plain example of one
_FADING = 3  # how fast the worth of asking about a topic falls after its second answer
_UNCOVERED = 0.3  # the worth of asking about a word of no topic, against 1 for a topic's word


class Offers:
    """The words that a topic might take: all those of one aspect, or a single one."""

    def __init__(self, survey: Survey) -> None:
        bundles = [aspect.words for aspect in aspects() if survey.size(aspect.sure) > survey.least]
        singles = [(word,) for word in survey.words if survey.counts[word] >= _LEAST_ANSWERS]
        offers = ([word for word in one if word in survey.column and word != survey.whole] for one in bundles + singles)
        self.survey, self.words = survey, list(offers)
        self.chances = np.where(np.arange(len(self.words)) < len(bundles), _CHANCE_OF_ASPECT, _CHANCE_OF_WORD)
        cells = [(survey.column[word], offer) for offer, words in enumerate(self.words) for word in words]
        places = tuple(np.array(cells, int).reshape(-1, 2).T)
        self.table = sparse.csr_array((np.ones(len(cells), np.float32), places), (len(survey.words), len(self.words)))

    def learn(self, topic: Topic, rows: np.ndarray, belongs: np.ndarray) -> Topic:
        """`belongs` says of each of these answered comments whether it has the topic."""
        survey, used = self.survey, self.survey.by_comment[rows]
        holds = (used.multiply(~np.isin(survey.words, topic.struck)) @ self.table).sign().T
        words = [
            one for one in topic.words if one in topic.added or not _misleads(survey.holding(used, [one]), belongs)
        ]
        for _ in range(_MOST_ADDED):
            is_missed = ~survey.holding(used, words)
            brought, right = (
                (holds @ some.astype(np.float32)).astype(int) for some in (is_missed, is_missed & belongs)
            )
            if words or not belongs.all():
                luck = _chance_of(right, brought, ((is_missed & belongs).sum() + 1) / (is_missed.sum() + 2))
            else:  # with no answered comment to tell them from, they are told from the whole collection
                luck = _chance_of(right, len(rows), (survey.by_comment @ self.table).sign().mean(axis=0))
            luck = np.where((right < _LEAST_ANSWERS) | (right < _LEAST_RIGHT * brought), np.inf, luck / self.chances)
            if luck.min(initial=np.inf) > 1:
                break
            words += [one for one in survey.shortlist(self.words[luck.argmin()]) if one not in (*words, *topic.struck)]
        return replace(topic, words=tuple(words))


def _chance_of(successes: np.ndarray, tries: np.ndarray | int, share: np.ndarray | float) -> np.ndarray:
    """Of at least so many."""
    from scipy.special import bdtrc  # slow to import, and the default run learns nothing

    return bdtrc(successes - 1, tries, share)


def heir(votes: np.ndarray, least: int) -> int | None:
    """The topic that answers agree on, if they do."""
    choices, counts = np.unique(votes, return_counts=True)
    is_agreed = counts.max(initial=0) >= max(least, _MAJORITY * len(votes))
    return int(choices[counts.argmax()]) if is_agreed else None


def _misleads(holds: np.ndarray, belongs: np.ndarray) -> bool:
    return bool((holds & ~belongs).sum() >= _LEAST_ANSWERS and belongs[holds].mean() <= _MOST_RIGHT)


def choose_examples(
    survey: Survey, labels: np.ndarray, answered: np.ndarray, open_rows: np.ndarray, count: int
) -> list[int]:
    """Choose in turn a plain example of the largest topic that has had few answers. `labels` start at 0."""
    sizes, asked = np.bincount(labels), np.bincount(labels[answered], minlength=labels.max() + 1)
    mixed = np.bincount(survey.by_comment.indices, minlength=len(labels))
    waiting = open_rows[np.argsort(np.abs(mixed[open_rows] - _PLAIN), kind="stable")]
    chosen = []
    for _ in range(min(count, len(waiting))):
        at = (sizes / np.maximum(asked, 1) ** _FADING)[labels[waiting]].argmax()
        chosen.append(int(waiting[at]))
        asked[labels[waiting[at]]] += 1
        waiting = np.delete(waiting, at)
    return chosen


def choose_questions(
    survey: Survey, topics: Mapping[int, Topic], answered: np.ndarray, open_rows: np.ndarray, count: int
) -> list[int]:
    """Choose in turn the comment whose words are commonest among those that few answers have had."""
    table = survey.by_comment.tocsr()
    in_topics = np.isin(survey.words, [word for topic in topics.values() for word in topic.words])
    worth = np.sqrt(table.sum(axis=0)) * np.where(in_topics, 1, _UNCOVERED)
    seen, candidates = table[answered].sum(axis=0), table[open_rows]
    ease = ~survey.comments.is_gibberish[open_rows] / np.maximum(survey.comments.lengths[open_rows], _EASY_LENGTH)
    chosen: list[int] = []
    for _ in range(min(count, len(open_rows))):
        gains = ease * (candidates @ (worth / (1 + seen)))
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        seen = seen + candidates[chosen[-1:]].sum(axis=0)
    return open_rows[chosen].tolist()
