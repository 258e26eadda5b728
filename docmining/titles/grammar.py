"""How well each phrase would read as a folder's name, whatever the group: is it a whole, specific noun phrase?

Each number here multiplies a phrase's score, so one that reads twice as well may cover half as many documents.
"""

import numpy as np

from docmining.language.thesaurus import class_nouns, thesaurus
from docmining.language.wordlists import parse_terms, word_set
from docmining.papers.cues import kind_length
from docmining.titles.phrases import Phrases
from docmining.titles.sample import BODY, HEADING, Sample
from docmining.titles.subjects import thesaurus_terms
from docmining.titles.wholeness import PERSONS, wholeness
from docmining.titles.words import ADJECTIVE, NOUN, VERB, Words, dictionary

# By the syllables that say something. A longer phrase is rarer, and says more: thuế, hoàn thuế, thuế nhập khẩu.
_BY_LENGTH = ([0, 1, 2, 3, 4, 5, 8], [0, 0.6, 1, 1.35, 1.55, 1.55, 1.3])
_WEAK_SYLLABLE = 0.35  # what a syllable of a weak word counts for in that length
_FULL_PHRASE = 3  # and the length past which it adds nothing: hoạt động trợ giúp pháp lý
_ONLY_WEAK = 0.6  # kết quả; but a longer one, such as hiệu lực thi hành, is a usual heading
_HEADS_PAPERS = 0.15  # of its uses must start a heading for Báo cáo or Nghị định to be a kind, and not a reference
_STARTS_LABELS = 0.5  # and this share must start a label for it to be the name of a thing, whatever the word lists say

_LONE_WORD = 0.3, 0.5  # as a title of long texts, and of short ones, which have few phrases to offer
_CLASS_NOUN = 0.2  # a syllable that starts many terms names no one thing
_SHORT_TEXT = 50  # words
_EVERYDAY = 0.6  # a lone word that belongs to no subject
_UNKNOWN = 0.35  # a lone word that no dictionary has: a slip, or a variable in a program
_ACTION = 0.85  # a lone verb, or a short one with its object, can serve as a noun: xét xử, chụp ảnh; so can pin tụt
_PREDICATE = 0.2  # an adjective or a short verb says something of a noun that is missing
_LIGHT_START = 0.4  # a stop word such as người or việc comes first, or a word as light: điều của Luật Thuế
_VAGUE_HEAD = 0.65  # a weak noun comes first: hoạt động đấu giá says no more than đấu giá
_REFERENCE = 0.6  # and with a capital it points at something else: Bộ luật Lao động, tỉnh Kiên Giang
_ACTOR = 0.3  # papers name who must act far more often than they are about them: cơ quan thuế, Thủ trưởng
_IN_LABEL = 0.3  # what does not start a label is a size, a colour or a make, and so is a foreign word after the first
_OPINION = 0.62  # an adjective seldom holds for a whole group: nhân viên nhiệt tình
_CLAUSE = 0.4  # it says something of its noun: giá dầu tăng; camera ổn sạc; Quốc hội ban hành Luật
_JOINED = 0.65  # for each joiner or stop word inside
_NAME, _PERSON = 0.55, 0.2  # most groups that keep naming a body, a place or a person are about something else
_FOREIGN_NAME = 0.8  # but one that keeps naming Java or SQL is often about that
_ALWAYS_CAPITALISED = 0.8  # of a name's uses inside a sentence
_OFTEN_CAPITALISED = 0.3  # the same for a foreign word, since people type samsung as often as Samsung

_ACTORS = parse_terms("""
    cơ quan, tổ chức, đơn vị, cơ sở, ủy ban, ủy ban nhân dân, ubnd, hội đồng, bộ, cục, tổng cục, sở, ban, nhà nước,
    chính phủ, thủ tướng, chủ tịch, giám đốc, chánh""")
_OFFICIALS = [f"{body} trưởng" for body in ("thủ", "bộ", "thứ", "cục", "vụ", "viện", "chỉ huy")]


def readability(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Return about 1 for a plain noun, more for a specific phrase, and far less for a fragment."""
    words = sample.words
    as_start = phrases.share(sample.starts_label[phrases.starts])
    is_thing = as_start >= _STARTS_LABELS
    has_make = words.total(words.is_foreign, phrases.first_uses[0] + 1, phrases.first_uses[1]) > 0
    as_detail = phrases.share(sample.in_label[phrases.starts]) * (has_make | (as_start < _STARTS_LABELS / 2))
    is_kind = words.where(kind_length, (sample.source == HEADING) & (words.place == 0) & words.is_weak)
    is_kind = phrases.share(is_kind[phrases.starts]) >= _HEADS_PAPERS
    head = np.where(is_thing | is_kind | _is_term(words, phrases), 1, _head(words, phrases))
    form = head * _rest(words, phrases) * _IN_LABEL**as_detail
    return (
        _content(words, phrases, is_thing, is_kind) * form * wholeness(sample, phrases) * _commonness(sample, phrases)
    )


def fullness(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Return 1 for a phrase, and less for a lone word, which many documents use and which is vague as a title."""
    words, (starts, ends) = sample.words, phrases.first_uses
    in_short = phrases.share((words.lengths <= _SHORT_TEXT)[sample.owner[phrases.starts]])
    lone = np.interp(in_short, (0, 1), _LONE_WORD) * np.where(words.among(class_nouns())[starts], _CLASS_NOUN, 1)
    return np.where((ends - starts == 1) & (words.syllables[starts] <= 2), lone, 1)


def _is_term(words: Words, phrases: Phrases) -> np.ndarray:
    """Mark the full phrases that the thesaurus lists and that are no names. Cơ sở dữ liệu only starts like a body."""
    starts, ends = phrases.first_uses
    is_full = (ends - starts > 1) & (words.total(words.syllables, starts, ends) > _FULL_PHRASE) & ~words.is_stop[starts]
    is_common = phrases.share(words.is_capitalised[phrases.starts]) < _ALWAYS_CAPITALISED
    return is_full & is_common & np.isin(phrases.keys, thesaurus_terms()[0])


def _content(words: Words, phrases: Phrases, is_thing: np.ndarray, is_kind: np.ndarray) -> np.ndarray:
    """Judge each phrase by how much its words say."""
    starts, ends = phrases.first_uses
    syllables = np.maximum(words.syllables, 2 * words.is_foreign)  # wifi says as much as điện thoại
    as_kind = syllables[starts] * is_kind
    telling = words.total(syllables * ~(words.is_weak | words.is_stop), starts, ends) + as_kind
    weak = words.total(syllables * words.is_weak, starts, ends) - as_kind
    length = np.maximum(telling, np.minimum(telling + _WEAK_SYLLABLE * weak, _FULL_PHRASE))

    is_specific = (ends - starts > 1) | words.where(thesaurus().rows.__contains__)[starts] | (as_kind > 0) | is_thing
    is_word = (words.where(dictionary().__contains__) | (words.syllables > 1))[starts]
    is_word |= phrases.share(words.is_capitalised[phrases.starts]) == 1
    return (
        np.interp(length, *_BY_LENGTH)
        * np.where((telling == 0) & (weak <= _FULL_PHRASE), _ONLY_WEAK, 1)
        * np.select([is_specific, is_word], [1, _EVERYDAY], _UNKNOWN)
    )


def _head(words: Words, phrases: Phrases) -> np.ndarray:
    """Judge each phrase by its first word, which in Vietnamese says what kind of thing it is."""
    starts, ends = phrases.first_uses
    is_noun, is_verb = words.word_class[starts] == NOUN, words.word_class[starts] == VERB
    is_long, goes_on = words.syllables[starts] > 1, ends - starts > 1
    is_name = is_long & (phrases.share(words.is_capitalised[phrases.starts]) > _ALWAYS_CAPITALISED)
    is_place = is_noun & words.before(words.is_capitalised & (words.syllables > 1))[starts]
    is_vague = words.is_weak[starts] & goes_on
    is_actor = (words.among(_ACTORS) | words.among(_OFFICIALS))[starts]
    acts = words.before(words.is_weak & (words.word_class == VERB) & ~words.is_capitalised)[starts]
    return _first_that_holds(
        (words.is_stop[starts], _LIGHT_START),
        (is_actor, _ACTOR),
        (is_name & goes_on & acts, _CLAUSE),
        (is_vague & ~is_long & words.before(words.is_stop)[starts], _LIGHT_START),
        ((is_name | is_place) & is_vague, _REFERENCE),
        (is_noun & is_vague & ~words.is_weak[ends - 1], _VAGUE_HEAD),
        (is_noun | is_verb & is_long & goes_on, 1),
        (is_verb & (is_long | goes_on), _ACTION),
        otherwise=_PREDICATE,
    )


def _rest(words: Words, phrases: Phrases) -> np.ndarray:
    """Judge each phrase by what follows its first word."""
    starts, ends = phrases.first_uses
    last = ends - 1
    is_verb = words.word_class[last] == VERB
    is_predicate = (words.word_class == ADJECTIVE) | (words.word_class == VERB) & words.is_weak
    is_actor = words.among(_ACTORS)  # by its name, or after words that say little: quản lý nhà nước
    is_person = words.after(words.among(PERSONS))[starts]  # (người) lao động làm việc
    ending = _first_that_holds(
        (last == starts, 1),
        (words.total(is_actor & words.is_capitalised, starts + 1, ends) > 0, _ACTOR),
        (is_actor[last] & (words.total(words.is_content & ~words.is_weak, starts, last) == 0), _ACTOR),
        (
            words.is_weak[last]
            & (is_verb & (words.syllables[last] < words.syllables[starts]) | words.after(words.is_stop)[last]),
            _CLAUSE,
        ),
        (words.total(is_predicate & (words.syllables == 1), starts + 1, last) > 0, _CLAUSE),
        (is_verb & is_person, _CLAUSE),
        (is_verb, _ACTION),
        (words.total(words.word_class == ADJECTIVE, starts + 1, ends) > 0, _OPINION),
        otherwise=1,
    )
    return ending * _JOINED ** words.total(words.is_stop | words.among(",-") & ~words.is_glue, starts + 1, ends)


def _first_that_holds(*cases: tuple[np.ndarray, float], otherwise: float) -> np.ndarray:
    return np.select([holds for holds, _ in cases], [factor for _, factor in cases], otherwise)


def _commonness(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Mark down proper names: the phrases that have a capital even inside a sentence."""
    words, starts = sample.words, phrases.starts
    is_shouted = words.is_upper & words.is_accented
    is_inside = (words.after(words.syllables > 0) & (sample.source == BODY) & ~is_shouted)[starts]
    first = starts[phrases.firsts]
    least = np.where(words.is_foreign[first], _OFTEN_CAPITALISED, _ALWAYS_CAPITALISED)
    is_name = phrases.share(is_inside & words.is_capitalised[starts]) > least * phrases.share(is_inside)
    families = word_set("family-names")
    has_family = words.where(
        lambda term: term.partition(" ")[0] in families and term not in dictionary(), words.is_capitalised
    )
    return _first_that_holds(
        (~is_name, 1), (has_family[first], _PERSON), (words.is_foreign[first], _FOREIGN_NAME), otherwise=_NAME
    )
