"""What a sheet of comments comes to, in a few sentences that are made from the counts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np

from docmining.comments.lexicon import listed, reading
from docmining.reports.content.documents_table import require_pandas
from docmining.reports.content.outline import Outline, facts_of, notes_of
from docmining.reports.content.quotes import Quote, choose_quotes, phrases
from docmining.reports.content.significance import FEWEST, Span, differ, find_changes, latest_periods
from docmining.reports.content.topic_counts import Tagging, TopicCount, tagging_of
from docmining.reports.content.user_columns import Classes
from docmining.reports.formatting import (
    MOST_BARS,
    Bars,
    Column,
    Reportable,
    Series,
    Table,
    Translate,
    number,
    percent,
    printable,
    share_cell,
)
from docmining.values.results import SUBJECT, Grouping

_NAMED = 3  # topics in a sentence
_RATING_WORDS = "sao", "điểm", "tích cực", "tiêu cực", "star", "stars", "positive", "negative"
_LONGEST_RATING = 5  # syllables
_MANY_REPEATS = 0.05  # of the comments; enough to bend the shares, so the reader is told
_SAID_BY_MANY = 30  # characters; up to this length, equal texts may well be by different people
_ANY_COMPLAINT = None, True  # among the measures, which are each a topic's id and whether only its complaints count


@dataclass(frozen=True)
class Change:
    """A share that differs between the latest period and the one before it by more than chance would explain."""

    topic: int | None  # None for all topics together
    of_complaints: bool  # or of all the comments that raise it
    earlier: int  # comments
    latest: int
    mix: str | None  # a column that may explain it, since the two periods' comments come from different values of it


@dataclass(frozen=True)
class Findings:
    sentences: list[str]  # the last is on the periods, if there are any
    comments: int
    complaining: int  # the comments that blame anything
    topics: list[TopicCount]
    complaint_quotes: Mapping[int | None, list[Quote]]  # by topic
    praise_quotes: Mapping[int | None, list[Quote]]
    periods: tuple[Span, Span] | None  # the earlier and the latest
    changes: list[Change]
    tagging: Tagging = field(repr=False, compare=False)

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        from docmining.reports.drawing import template  # late, since most runs draw nothing

        return printable(template("topics_table", str, found=self, note=explain_counts(str)))

    @property
    def subjects(self) -> list[TopicCount]:
        return [topic for topic in self.topics if topic.role == SUBJECT]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each topic."""
        return require_pandas().DataFrame(map(asdict, self.topics)).astype({"id": "Int64"}).set_index("title")

    def table(self, _: Translate) -> Table:
        columns = [
            Column("title", _("Topic"), 33),
            Column("comments", _("Comments"), 17),
            Column("share", _("Share"), 12),
            Column("complaints", _("Complaints"), 18),
            Column("complaint_share", _("Share of complaints"), 18),
            Column("praise", _("Praise"), 14),
            Column("neither", _("Neither"), 14),
        ]
        rows = [
            (
                *(one.title, one.comments, share_cell(one.share, _)),
                *(one.complaints, share_cell(one.complaint_share, _), one.praise, one.neither),
            )
            for one in self.topics
        ]
        return Table(_("Topics"), columns, rows)

    def bars(self, _: Translate) -> Bars:
        """Without the bare verdicts, which would dwarf the subjects."""
        shown = self.subjects[:MOST_BARS]
        series = [
            Series(_("Complaints"), "tone-blame", [one.complaints for one in shown]),
            Series(_("Praise"), "tone-praise", [one.praise for one in shown]),
            Series(_("Neither"), "tone-neither", [one.neither for one in shown]),
        ]
        return Bars(_("Comments on each topic"), [one.title for one in shown], series)


def findings(tagging: Tagging, translate: Translate = str) -> Findings:
    _ = translate
    topics, complaining = tagging.counts(_), int(tagging.complains.sum())
    complaint_quotes, praise_quotes = choose_quotes(tagging, topics)
    subjects = [one for one in topics if one.role == SUBJECT and one.comments]
    naming = tagging.flags(tagging.rows[np.isin(tagging.topics, [one.id or 0 for one in subjects])]).sum()
    total = max(len(tagging), 1)
    opening = _("Of the {total} comments, {naming} name a topic and {complaining} hold a complaint.").format(
        total=number(len(tagging), _),
        naming=percent(naming / total, _),
        complaining=percent(complaining / total, _),
    )
    periods, changes = _changes(tagging, topics)
    said = [
        opening + _repeats(tagging, _),
        _most_raised(subjects, _),
        _most_blamed(subjects, _),
        _most_praised(subjects, _),
        _where_blamed(tagging, _),
        _what_changed(periods, changes, topics, _) if periods else "",
    ]
    sentences = list(filter(None, said))
    return Findings(
        sentences, len(tagging), complaining, topics, complaint_quotes, praise_quotes, periods, changes, tagging
    )


def findings_of(result: Reportable, _: Translate) -> Findings | None:
    """None unless the documents are comments."""
    return None if (tagging := tagging_of(result)) is None else findings(tagging, _)


def findings_outline(result: Reportable, found: Findings, _: Translate) -> Outline:
    """The head of a report on comments. It has no sections, since a comment may be in several."""
    assert isinstance(result, Grouping)
    facts = facts_of({_("Comments"): found.comments, _("Topics"): len(found.subjects)}, _)
    if (days := found.tagging.columns.days) is not None:
        facts[_("Period")] = _range(np.nanmin(days).item(), np.nanmax(days).item(), "%d/%m/%Y")
    facts |= facts_of({_("Skipped"): len(result.skipped)}, _)
    return Outline(result.title or _("Comments"), facts, notes_of(result, _), total=found.comments)


def explain_counts(_: Translate) -> str:
    return _(
        "A comment may have several topics, so the shares may add up to more than 100%. Praise and complaints are "
        "guessed from the words, and from the stars where there are any, so some are wrong."
    )


def _repeats(tagging: Tagging, _: Translate) -> str:
    texts = [one.text for one in tagging.columns.documents if len(one.text) > _SAID_BY_MANY]
    if (share := (len(texts) - len(set(texts))) / max(len(tagging), 1)) < _MANY_REPEATS:
        return ""
    sentence = _("The counts include the {share} that repeat another comment word for word.")
    return " " + sentence.format(share=percent(share, _))


def _most_raised(subjects: Sequence[TopicCount], _: Translate) -> str:
    if not subjects:
        return ""
    first, *others = subjects[:_NAMED]
    sentence = _("The topic raised most is “{topic}”, in {count} of the comments ({share}).").format(
        topic=first.title, count=number(first.comments, _), share=percent(first.share, _)
    )
    return sentence + _followed_by([f"“{one.title}” ({percent(one.share, _)})" for one in others], _)


def _most_blamed(subjects: Sequence[TopicCount], _: Translate) -> str:
    if not (blamed := sorted((one for one in subjects if one.complaints), key=lambda one: -one.complaints)[:_NAMED]):
        return ""
    first, *others = blamed
    sentence = _("The topic blamed most is “{topic}”, in {count} of its {total} comments ({share}).").format(
        topic=first.title,
        count=number(first.complaints, _),
        total=number(first.comments, _),
        share=percent(first.complaint_share, _),
    )
    shown = [f"“{one.title}” ({number(one.complaints, _)}/{number(one.comments, _)})" for one in others]
    sentence += _followed_by(shown, _)
    worst = max((one for one in subjects if one.comments >= FEWEST), key=lambda one: one.complaint_share, default=first)
    if worst.complaints and worst not in blamed:
        sentence += " " + _(
            "Of the topics with at least {least} comments, “{topic}” has the highest share of complaints ({share})."
        ).format(least=FEWEST, topic=worst.title, share=percent(worst.complaint_share, _))
    return sentence


def _most_praised(subjects: Sequence[TopicCount], _: Translate) -> str:
    """Nothing is said of a topic that is blamed even more."""
    best = max(subjects, key=lambda one: one.praise, default=None)
    if best is None or best.praise <= best.complaints:
        return ""
    return _("The topic praised most is “{topic}”, in {count} of its {total} comments ({share}).").format(
        topic=best.title,
        count=number(best.praise, _),
        total=number(best.comments, _),
        share=percent(best.praise / best.comments, _),
    )


def _circumstances(tagging: Tagging) -> dict[str, Classes]:
    """The columns of names, such as branches. Ratings in words are left out, as they only repeat the tone."""
    verdicts = {*listed("praise"), *listed("blame"), *_RATING_WORDS}

    def is_rating(value: str) -> bool:
        syllables = reading(value).split()
        return len(syllables) <= _LONGEST_RATING and not verdicts.isdisjoint(phrases(syllables))

    named = {column: tagging.columns.classes(column) for column in tagging.columns.offered}
    return {
        column: classes
        for column, classes in named.items()
        if classes.kind == "text" and 2 * sum(map(is_rating, classes.order)) < len(classes.order)
    }


def _where_blamed(tagging: Tagging, _: Translate) -> str:
    """By the first column of names, such as branches."""
    for column, classes in list(_circumstances(tagging).items())[:1]:
        positions = classes.positions(classes.order)
        counts, totals = (
            np.bincount(some, minlength=len(classes.order) + 1)[:-1]
            for some in (positions[tagging.complains], positions)
        )
        if ends := differ(counts, totals):
            highest, lowest = (f"“{classes.order[at]}” ({percent(counts[at] / totals[at], _)})" for at in ends)
            return _("By “{column}”, complaints are commonest for {highest} and rarest for {lowest}.").format(
                column=column, highest=highest, lowest=lowest
            )
    return ""


def _changes(tagging: Tagging, topics: Sequence[TopicCount]) -> tuple[tuple[Span, Span] | None, list[Change]]:
    if (days := tagging.columns.days) is None or (periods := latest_periods(days)) is None:
        return None, []
    rows, is_latest = periods.rows, periods.is_latest
    measures: dict[tuple[int | None, bool], np.ndarray] = {_ANY_COMPLAINT: tagging.complains[rows]}
    for one in (one for one in topics if one.id):
        if one.role == SUBJECT:
            measures[one.id, True] = tagging.flags(tagging.having(one.id, -1))[rows]
        measures[one.id, False] = tagging.flags(tagging.having(one.id))[rows]
    mixes = {name: classes.positions(classes.order)[rows] for name, classes in _circumstances(tagging).items()}
    voices = _voices(tagging, rows, days)
    measured, mixed = {key: one[voices] for key, one in measures.items()}, {k: one[voices] for k, one in mixes.items()}
    changes = [
        Change(*key, int(measures[key][~is_latest].sum()), int(measures[key][is_latest].sum()), mix)
        for key, mix in find_changes(measured, is_latest[voices], mixed, _ANY_COMPLAINT).items()
        if _rises(measures[key], is_latest) == _rises(measured[key], is_latest[voices])
    ]
    return (periods.earlier, periods.latest), changes


def _voices(tagging: Tagging, rows: np.ndarray, days: np.ndarray) -> list[int]:
    """Positions in `rows`. A text that was pasted many times on one day counts once, lest it fake a trend."""
    texts = (tagging.columns.documents[row].text for row in rows.tolist())
    said = (text if len(text) > _SAID_BY_MANY else at for at, text in enumerate(texts))
    return list({voice: at for at, voice in enumerate(zip(said, days[rows].tolist(), strict=True))}.values())


def _rises(flags: np.ndarray, is_latest: np.ndarray) -> bool:
    return bool(flags[is_latest].mean() > flags[~is_latest].mean())


def _what_changed(periods: tuple[Span, Span], changes: list[Change], topics: list[TopicCount], _: Translate) -> str:
    earlier, latest = periods
    name = _name(latest)
    if latest.is_months and (latest.last + timedelta(1)).day != 1:
        name = _("{months}, up to {day}").format(months=name, day=f"{latest.last:%d/%m}")
    sentences = [
        _("The latest period ({latest}) has {count} comments, against {before} in the one before ({earlier}).").format(
            latest=name, count=number(latest.comments, _), before=number(earlier.comments, _), earlier=_name(earlier)
        )
    ]
    titles = {one.id: one.title for one in topics}
    doubted = sorted((one for one in changes if one.mix), key=lambda one: (not one.of_complaints, bool(one.topic)))
    for change in [one for one in changes if one.mix is None] + doubted[:1]:
        before, after = change.earlier / earlier.comments, change.latest / latest.comments
        if change.mix:
            wording = _("{what} went from {before} to {after}, but perhaps only because the periods differ in “{mix}”.")
        elif after > before:
            wording = _("{what} rose from {before} to {after}.")
        else:
            wording = _("{what} fell from {before} to {after}.")
        what = _what(change, _).format(topic=titles.get(change.topic))
        sentences.append(wording.format(what=what, before=percent(before, _), after=percent(after, _), mix=change.mix))
    if not changes:
        sentences.append(_("No share changed by more than chance would explain."))
    return " ".join(sentences)


def _what(change: Change, _: Translate) -> str:
    if change.topic is None:
        return _("The share of comments with a complaint")
    return _("The share that complains of “{topic}”") if change.of_complaints else _("The share of “{topic}”")


def _name(span: Span) -> str:
    return _range(span.first, span.last, "%m/%Y" if span.is_months else "%d/%m/%Y")


def _range(first: Any, last: Any, pattern: str) -> str:
    return " – ".join(dict.fromkeys(day.strftime(pattern) for day in (first, last)))


def _followed_by(others: Sequence[str], _: Translate) -> str:
    if len(others) > 1:
        others = [_("{others} and {last}").format(others=", ".join(others[:-1]), last=others[-1])]
    return " " + _("It is followed by {topics}.").format(topics=others[0]) if others else ""
