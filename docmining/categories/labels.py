"""Category names as people give them."""

from collections.abc import Iterable
from dataclasses import replace

from docmining.errors import UsageError
from docmining.language.normalise import clean
from docmining.language.wordlists import as_term
from docmining.reading import as_reading
from docmining.values.documents import Document, Skipped


def category_names(labels: Iterable[object], existing: Iterable[str] = ()) -> list[str | None]:
    """Spell each label as it was first spelt, whatever its case, spacing and tone placement. A blank one is None."""
    first = {as_term(name): name for name in existing}
    shown = [_as_text(label) for label in labels]
    names = {label: first.setdefault(as_term(label), " ".join(clean(label).split())) for label in dict.fromkeys(shown)}
    return [names[label] or None for label in shown]


def attach_labels(documents: Iterable[str | Document | Skipped], labels: Iterable[object]) -> list[Document | Skipped]:
    """Put each label on its document, where it stays in step when other documents are skipped."""
    read, names = list(as_reading(documents)), [_as_text(label) for label in labels]
    if len(read) != len(names):
        raise UsageError("labels_differ", documents=len(read), labels=len(names))
    return [
        replace(one, label=name) if isinstance(one, Document) else one for one, name in zip(read, names, strict=True)
    ]


def _as_text(label: object) -> str:
    return "" if label is None or str(label) in ("nan", "<NA>") else str(label)  # a data frame's blank cells
