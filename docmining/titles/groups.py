"""Titles and key terms for groups and subgroups, and a name for the whole collection."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, islice
from math import exp, inf

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import kind_length
from docmining.titles.documents import title_documents
from docmining.titles.ranking import MOST, Candidate, Ranker
from docmining.titles.sample import Sample, draw_sample
from docmining.titles.words import MOST_SYLLABLES
from docmining.vectors.corpus import Corpus

_TERMS, _ALTERNATIVES = 10, 4
_MOST_VARIANTS = 3  # key terms that have a syllable in common
_MOST_BEARERS = 2  # siblings whose titles may have one phrase in common
_DOUBTFUL = -0.6  # a title with a lower score is wrong about as often as it is right
_WORTH_A_FOLDER = -0.3  # the least score of a title that is sure enough to be a subgroup's reason for being
_SHARED = -1.7  # the least score of a collection's name, which has no other documents to stand out from
_HARDLY_ANY = 0.2  # of a group; a title that fits no more says nothing of it, and one that adds no more is no better
# Fewer named subgroups, or a larger share of the group left over, is not worth a level of folders.
_LEAST_NAMED, _MOST_REST = 2, 2 / 3
_NEARLY_ALL = 0.7  # of a mixture must be in one language, or of one or two kinds, for it to go by that
_IN_GENERAL, _IN_ENGLISH, _AND_OTHERS = "nói chung", "tài liệu tiếng Anh", "và chủ đề khác"
_OTHERS = "Chủ đề khác", "Nội dung khác"  # for a group, and for a subgroup


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


@dataclass(frozen=True)
class Levels:
    name: str  # proposed for the whole collection; "" if its documents share nothing
    groups: list[Naming]
    subgroups: dict[int, Naming]  # of those that are kept
    joined: dict[int, int]  # for each of the others, the sibling that takes its documents


@dataclass
class _Node:
    """A group or a subgroup that is to be named."""

    members: np.ndarray  # in the sample
    typical: np.ndarray  # the row in the corpus of its best-fitting document, if it has any
    size: float  # in the corpus
    candidates: list[Candidate]

    @classmethod
    def of(cls, sample: Sample, members: np.ndarray, candidates: list[Candidate]) -> "_Node":
        return cls(members, sample.rows[members[:1]], sample.weights[members].sum(), candidates)

    def offer(self, phrases: tuple[str, ...]) -> None:
        """Put a title, if there is one, before the ranker's."""
        if phrases:
            self.candidates = [Candidate(phrases, _DOUBTFUL, 1, False, np.zeros(0)), *self.candidates]


def title_levels(
    corpus: Corpus,
    labels: np.ndarray,
    sublabels: np.ndarray,
    fits: np.ndarray,
    stop_words: Collection[str] = (),
    taken: Collection[str] = (),
    tentative: Collection[int] = (),
) -> Levels:
    """Name the collection, its groups and their subgroups, which are numbered through the whole collection.

    In a `tentative` group the subgroups that cannot be named are joined. If few others are left, all are.
    """
    k = int(labels.max(initial=-1)) + 1
    if not k:
        return Levels("", [], {}, {})
    sample, members, parents = sample_levels(corpus, labels, sublabels, fits)
    ranker = Ranker(sample, stop_words)
    *ranked, shared = ranker.rank([*members, np.arange(len(sample.rows))], parents)
    nodes = [_Node.of(sample, own, candidates) for own, candidates in zip(members, ranked, strict=True)]
    children = [[at for at, its in enumerate(parents) if its == group] for group in range(k)]
    for node, parts in zip(nodes, children, strict=False):
        node.offer(_main_parts(node, [nodes[at] for at in parts]) or _mixture(node, sample, corpus))
    groups = _name_siblings(corpus, nodes[:k], taken)
    levels, taken = Levels(_shared_name(shared), groups, {}, {}), [*taken, *(one.title for one in groups)]

    rests = [_nameless(nodes, children[group], groups[group].title) for group in tentative]
    levels.joined.update((at - k, rest[0] - k) for rest in rests for at in rest[1:])
    given_up = {at for rest in rests if rest and len(rest) == len(children[parents[rest[0]]]) for at in rest}
    joined = {
        rest[0]: np.concatenate([members[at] for at in rest]) for rest in rests if rest[1:] and rest[0] not in given_up
    }
    for at, candidates in zip(joined, ranker.rank(list(joined.values())) if joined else [], strict=True):
        nodes[at] = _Node.of(sample, joined[at], candidates)
    for group, parts in zip(groups, children, strict=True):
        kept = [at for at in parts if at not in given_up and at - k not in levels.joined]
        for at in kept:
            nodes[at].offer(_rest_of(group.title, nodes[at], is_left_over=any(at in rest for rest in rests)))
        namings = _name_siblings(corpus, [nodes[at] for at in kept], taken, group.title)
        levels.subgroups.update((at - k, naming) for at, naming in zip(kept, namings, strict=True))
    return levels


def title_groups(
    corpus: Corpus,
    labels: np.ndarray,
    fits: np.ndarray,
    stop_words: Collection[str] = (),
    taken: Collection[str] = (),
    *,
    parent: str = "",
    only: Sequence[int] | None = None,
) -> list[Naming]:
    """Name sibling groups 0 to labels.max(), or `only` some of them. Documents labelled -1 are background.

    No title equals another, a taken one, or that of the `parent` group.
    """
    k = int(labels.max(initial=-1)) + 1
    wanted = range(k) if only is None else only
    if not len(wanted):
        return []
    sample = draw_sample(corpus, np.where(labels < 0, k, labels), fits, np.isin(np.arange(k + 1), wanted))
    members = _members(sample.groups, wanted)
    ranked = zip(members, Ranker(sample, stop_words).rank(members), strict=True)
    nodes = [_Node.of(sample, *each) for each in ranked]
    for node in nodes:
        node.offer(_mixture(node, sample, corpus))
    return _name_siblings(corpus, nodes, taken, parent)


def sample_levels(
    corpus: Corpus, labels: np.ndarray, sublabels: np.ndarray, fits: np.ndarray
) -> tuple[Sample, list[np.ndarray], list[int]]:
    """Draw one sample for both levels. Return it, and each group's and then each subgroup's documents and parent."""
    k, parts = int(labels.max()) + 1, int(sublabels.max()) + 1
    leaves = np.where(sublabels >= 0, k + 1 + sublabels, np.where(labels < 0, k, labels))
    sample = draw_sample(corpus, leaves, fits, np.bincount(leaves) > 0)
    members = _members(labels[sample.rows], range(k)) + _members(sublabels[sample.rows], range(parts))
    return sample, members, [-1] * k + [int(labels[sample.rows[own[0]]]) for own in members[k:]]


def _members(labels: np.ndarray, numbers: Iterable[int]) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in numbers]


def _best(candidates: list[Candidate]) -> float:
    return candidates[0].score if candidates else -inf


def _main_parts(group: _Node, parts: list[_Node]) -> tuple[str, ...]:
    """A group with no name for most of it goes by its two largest subgroups that have a short one."""
    if not group.candidates or (own := group.candidates[0]).coverage > MOST:
        return ()
    if own.score >= _WORTH_A_FOLDER and all(
        own.phrases != one.phrases for part in parts for one in part.candidates[:1]
    ):
        return ()  # more of the members belong under a good title than say it, unless it is just a subgroup's
    sizes: Counter[str] = Counter()
    for part in parts:
        short = [one for one in part.candidates if "," not in one.text and 2 * len(one.text.split()) <= MOST_SYLLABLES]
        if _best(short) >= _DOUBTFUL:
            sizes[short[0].text] += round(part.size)
    main = dict(sizes.most_common(2))
    return tuple(main) if len(main) > 1 and sum(main.values()) / group.size > own.coverage + _HARDLY_ANY else ()


def _mixture(group: _Node, sample: Sample, corpus: Corpus) -> tuple[str, ...]:
    """A group with no likely subject goes by what is true of it: its language, its kinds, or its largest part."""
    if _best(group.candidates) >= _DOUBTFUL or not len(group.members):
        return ()
    if sample.is_english[group.members].mean() > _NEARLY_ALL and sample.is_english.mean() < MOST:
        return (_IN_ENGLISH,)
    if not group.candidates or group.candidates[0].coverage > MOST:
        return ()
    headings = [corpus.entries[row].heading or "" for row in sample.rows[group.members].tolist()]
    kinds = Counter(filter(None, (heading[: kind_length(heading)].lower() for heading in headings)))
    for main in dict(kinds.most_common(1)), dict(kinds.most_common(2)):
        if sum(main.values()) > _NEARLY_ALL * len(headings):
            return tuple(main)
    if group.candidates[0].coverage <= _HARDLY_ANY:
        return ()
    parts = [f"{one.text} {_AND_OTHERS}" for one in group.candidates if "," not in one.text][:1]
    return tuple(title for title in parts if len(title.split()) <= MOST_SYLLABLES)


def _nameless(nodes: list[_Node], parts: list[int], parent: str) -> list[int]:
    """Return the subgroups that become one, largest first. That is all of them, if too little else is left."""
    rest = [at for at in parts if _best(_beyond(parent, nodes[at].candidates)) < _WORTH_A_FOLDER]
    is_most = sum(nodes[at].size for at in rest) > _MOST_REST * sum(nodes[at].size for at in parts)
    if rest and (is_most or len(parts) - len(rest) < _LEAST_NAMED):
        return parts
    return sorted(rest, key=lambda at: -nodes[at].size)


def _rest_of(parent: str, part: _Node, is_left_over: bool) -> tuple[str, ...]:
    """A subgroup that has little to say beyond its group's title is called after that, if it fits."""
    best, names = _best(_beyond(parent, part.candidates)), {fold(parent), *fold(parent).split(", ")}
    if best >= _WORTH_A_FOLDER:
        return ()
    fitting = (one for one in part.candidates if one.coverage > MOST and one.score > best and fold(one.text) in names)
    titles = [title for one in fitting if len((title := f"{one.text} {_IN_GENERAL}").split()) <= MOST_SYLLABLES]
    return tuple(titles[:1]) or (_OTHERS[1:] if is_left_over and best < _DOUBTFUL else ())


def _shared_name(candidates: list[Candidate]) -> str:
    """Return the best phrase that most of all the documents use. No name is better than a wrong one."""
    fitting = (one for one in candidates if one.is_said and one.coverage > MOST and len(one.phrases) == 1)
    return next((capitalise(one.text) for one in fitting if one.score >= _SHARED), "")


def _beyond(parent: str, candidates: list[Candidate]) -> list[Candidate]:
    """Return those that say more than their parent's title, unless that only lists its parts."""
    if not parent or ", " in parent:
        return candidates
    return [one for one in candidates if not any(_identity(phrase) <= _identity(parent) for phrase in one.phrases)]


def _name_siblings(corpus: Corpus, siblings: list[_Node], taken: Collection[str], parent: str = "") -> list[Naming]:
    """Give siblings different titles. The one with the best title chooses first."""
    used, bearers = set(map(_identity, [*taken, parent])), Counter[str]()
    offers, titles = [_beyond(parent, node.candidates) for node in siblings], {}
    for at in sorted(range(len(siblings)), key=lambda at: -_best(offers[at])):
        spent = {phrase for phrase, times in bearers.items() if times >= _MOST_BEARERS}
        free = [one for one in offers[at] if not spent or spent.isdisjoint(map(fold, one.phrases))]
        titles[at] = next(_unused(_titles(free, corpus, siblings[at], _OTHERS[bool(parent)]), used))
        bearers.update(fold(titles[at]).split(", "))
    namings = []
    for at, node in enumerate(siblings):
        others = _unused((capitalise(one.text) for one in offers[at] if len(one.phrases) == 1), set(used))
        terms = _key_terms(node.candidates)
        namings.append(Naming(titles[at], tuple(terms), tuple(islice(others, _ALTERNATIVES)), tuple(terms.values())))
    return namings


def _titles(candidates: list[Candidate], corpus: Corpus, node: _Node, other: str) -> Iterator[str]:
    """Yield titles without end. A group with no usable phrase goes by the title of its most typical document."""
    least = max(_HARDLY_ANY, 1 / node.size if node.size > 2 else 0)  # one member's phrase fits no other
    if candidates and _best(candidates) < _DOUBTFUL and round(max(one.coverage for one in candidates) - least, 4) <= 0:
        yield other
    yield from (capitalise(one.text) for one in candidates)
    plain = capitalise(candidates[0].text) if candidates else "".join(title_documents(corpus.select(node.typical)))
    plain = " ".join(plain.split()[: MOST_SYLLABLES - 1])
    yield from filter(None, chain([plain], (f"{plain} ({number})".lstrip() for number in count(2))))


def _key_terms(candidates: list[Candidate]) -> dict[str, float]:
    """Return the members' best phrases, without parts of better ones or too many variants of one, and their weights."""
    terms: dict[frozenset[str], Candidate] = {}
    for one in candidates:
        if len(terms) < _TERMS and len(one.phrases) == 1 and one.is_said:
            own = _identity(one.text)
            if (
                not any(own <= term or ("," in one.text and term < own) for term in terms)
                and sum(not own.isdisjoint(term) for term in terms) < _MOST_VARIANTS
            ):
                terms[own] = one
    chances = {one.text: 1 / (1 + exp(-one.score)) for one in terms.values()}
    return {text: round(chance / max(chances.values()), 3) for text, chance in chances.items()}


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (words := _identity(title)) not in used:
            used.add(words)
            yield title


@lru_cache(maxsize=4096)
def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, commas, case or accents are one title to a reader."""
    return frozenset(fold(title).replace(",", "").split())
