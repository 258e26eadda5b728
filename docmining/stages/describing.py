"""From placed rows to the result that users see: numbered, titled groups and a line for each document."""

from dataclasses import replace

import numpy as np

from docmining.stages.placing import Places
from docmining.stages.preparing import Prepared
from docmining.titles.documents import title_documents
from docmining.titles.groups import title_groups
from docmining.values.results import Group, Placement


def for_documents(values: np.ndarray, prepared: Prepared, missing: int) -> np.ndarray:
    """Give each document its row's value, and `missing` to one without words."""
    found = values[prepared.row_of]
    found[prepared.row_of < 0] = missing
    return found


def describe(prepared: Prepared, places: Places) -> tuple[tuple[Group, ...], tuple[Placement, ...]]:
    labels = for_documents(places.labels, prepared, -1)
    sizes = np.bincount(labels[labels >= 0], minlength=places.labels.max() + 1)
    namings = title_groups(prepared.distinct, places.labels, places.fits, prepared.stop_words, prepared.categories)
    for label, category in enumerate(prepared.categories):
        namings[label] = replace(namings[label], title=category)
    order = sorted(range(len(sizes)), key=lambda label: (-sizes[label], namings[label].title))
    groups = tuple(
        Group(number, namings[label].title, namings[label].terms, int(sizes[label]), namings[label].alternatives)
        for number, label in enumerate(order, 1)
    )

    ids: list[int | None] = [*(np.argsort(order) + 1).tolist(), None]  # label -1 finds the None
    entries = prepared.corpus.entries
    columns = zip(
        entries,
        labels.tolist(),
        title_documents(prepared.corpus),
        for_documents(places.fits, prepared, 0).tolist(),
        prepared.original_of.tolist(),
        for_documents(places.seconds, prepared, -1).tolist(),
        strict=True,
    )
    return groups, tuple(
        Placement(
            entry,
            ids[label],
            title,
            "heading" if entry.heading else "proposed",
            fit,
            None if original == number else entries[original].name,
            ids[second],
        )
        for number, (entry, label, title, fit, original, second) in enumerate(columns)
    )
