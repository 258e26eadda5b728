"""A comparison of methods as tables."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from docmining.reports.content.outline import Outline, explain_choice, facts_of
from docmining.reports.formatting import Cell, Column, Table, Translate, method_name, number
from docmining.values.comparisons import Comparison, Scores, Trial


class Measure(NamedTuple):
    key: str
    heading: str
    higher_is_better: bool
    of: Callable[[Scores], float | None]

    def rounded(self, scores: Scores, places: int = 3) -> float | None:
        value = self.of(scores)
        return None if value is None else round(float(value), places)

    def best(self, trials: Sequence[Trial]) -> float | None:
        values = [value for trial in trials if (value := self.rounded(trial.scores)) is not None]
        return (max if self.higher_is_better else min)(values, default=None)


def measures(comparison: Comparison, _: Translate) -> list[Measure]:
    internal = [
        Measure("sse", "SSE", False, attrgetter("sse")),
        Measure("silhouette", "Silhouette", True, attrgetter("silhouette")),
        Measure("davies_bouldin", "Davies-Bouldin", False, attrgetter("davies_bouldin")),
    ]
    if not comparison.labels:
        return internal

    def external(key: str, heading: str, higher_is_better: bool) -> Measure:
        return Measure(key, heading, higher_is_better, lambda scores: getattr(scores.agreement, key, None))

    return [
        *internal,
        external("purity", _("Purity"), True),
        external("entropy", _("Entropy"), False),
        external("nmi", "NMI", True),
        external("ari", "ARI", True),
    ]


def explain_measures(comparison: Comparison, _: Translate) -> str:
    shown = measures(comparison, _)
    meanings = [
        _("SSE is how far the documents lie from the centres of their groups."),
        _("Silhouette is how much nearer a document is to its own group than to the next, from -1 to 1."),
        _("Davies-Bouldin is how much neighbouring groups overlap."),
    ]
    if comparison.labels:
        meanings.append(_("The other scores say how well the groups agree with the right answers."))
    higher, lower = (", ".join(m.heading for m in shown if m.higher_is_better is way) for way in (True, False))
    ways = _("Higher is better: {higher}. Lower is better: {lower}.").format(higher=higher, lower=lower)
    return " ".join([*meanings, ways])


def comparison_outline(comparison: Comparison, _: Translate) -> Outline:
    counts = {
        _("Documents"): len(comparison.names),
        _("Methods"): len(comparison.trials),
        _("Groups"): comparison.k,
        _("Labels"): len(comparison.labels),
        _("Skipped"): len(comparison.skipped),
    }
    notes = [explain_choice(comparison.choice, _)] if comparison.choice else []
    notes += [note.text(_) for note in comparison.notes]
    notes += [f"{method_name(trial.method, _)}: {note.text(_)}" for trial in comparison.trials for note in trial.notes]
    return Outline(_("Comparison of methods"), facts_of(counts, _), notes)


def methods_table(comparison: Comparison, _: Translate) -> Table:
    shown = measures(comparison, _)
    columns = [
        Column("method", _("Method"), 14),
        Column("groups", _("Groups"), 11),
        Column("ungrouped", _("Ungrouped"), 15),
        Column("seconds", _("Seconds"), 12),
        *(Column(measure.key, measure.heading, 14) for measure in shown),
    ]
    rows = [
        [
            method_name(t.method, _),
            t.groups,
            t.ungrouped,
            round(float(t.seconds), 3),
            *(m.rounded(t.scores) for m in shown),
        ]
        for t in comparison.trials
    ]
    return Table(_("Methods"), columns, rows)


def curves_table(comparison: Comparison, _: Translate) -> Table:
    shown = measures(comparison, _)
    columns = [Column("method", _("Method"), 14), Column("k", _("Groups"), 11)]
    rows = [
        [method_name(method, _), k, *(measure.rounded(scores) for measure in shown)]
        for method, curve in comparison.curves.items()
        for k, scores in curve.items()
    ]
    return Table(_("Scores by k"), [*columns, *(Column(m.key, m.heading, 14) for m in shown)], rows)


def assignments_table(comparison: Comparison, _: Translate) -> Table:
    """The group of each document under each method."""
    columns = [Column("name", _("Name"), 32), *(Column(t.method, method_name(t.method, _)) for t in comparison.trials)]
    rows = zip(comparison.names, *(trial.assignment for trial in comparison.trials), strict=True)
    return Table(_("Documents"), columns, rows)


class Confusion(NamedTuple):
    labels: Sequence[str]
    rows: Sequence[tuple[str, Sequence[int]]]  # a group's name, and its count of each label

    def spell_out(self, counts: Sequence[int], _: Translate) -> str:
        largest_first = sorted(zip(self.labels, counts, strict=True), key=lambda pair: -pair[1])
        return " · ".join(f"{label}: {number(count, _)}" for label, count in largest_first if count)

    def table(self, title: str, _: Translate) -> Table:
        columns = [Column("group", _("Group"), 36), *(Column(label, label, 8) for label in self.labels)]
        rows: list[list[Cell]] = [[group, *counts] for group, counts in self.rows]
        return Table(title, columns, rows)


def confusion(comparison: Comparison, trial: Trial, _: Translate) -> Confusion | None:
    """Count each group's labels, with the labels ordered so that a good grouping shows as a diagonal."""
    if not trial.scores.agreement:
        return None
    counts = trial.scores.agreement.confusion
    names = [f"{id}. {title}" for id, title in enumerate(trial.titles, 1)] or [*map(str, range(1, trial.groups + 1))]
    home = [column.index(max(column)) for column in zip(*counts, strict=True)]
    order = sorted(range(len(home)), key=home.__getitem__)
    rows = [(name, [row[at] for at in order]) for name, row in zip([*names, _("Ungrouped")], counts, strict=False)]
    return Confusion([comparison.labels[at] for at in order], rows)


def best_trial(comparison: Comparison) -> Trial:
    """The trial that agrees most with the labels."""
    return max(comparison.trials, key=lambda trial: getattr(trial.scores.agreement, "nmi", 0))
