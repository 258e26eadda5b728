"""A category model: a weight for each term in each category, and the categories' names as people give them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from docmining.categories.corrected_examples import corrections_of
from docmining.categories.model_file import Contents, pack, unpack
from docmining.errors import UsageError
from docmining.files import PathLike
from docmining.language.normalise import clean
from docmining.language.wordlists import as_term
from docmining.overwriting import writing_output
from docmining.reading import as_reading
from docmining.values.documents import Document, Skipped
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import Corpus, gather

_LEAST_COMMONNESS = 0.4  # as a reading of unaccented text, a term seen in no example ranks just below the stop words


@dataclass(frozen=True, eq=False)
class Model(Contents):
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)  # examples that could not be used; not saved

    def corrected(self, documents: Corpus | Iterable[str | Document], labels: Sequence[str]) -> "Model":
        """Return a model that gives these documents, and ones much like them, these categories (new ones too).

        Of two corrections of one text, the later holds.
        """
        if not len(labels):
            return self
        if isinstance(documents, Corpus):
            corpus, names = documents, category_names(labels, self.categories)
        else:
            corpus = gather(attach_labels(documents, labels))
            names = category_names((entry.label for entry in corpus.entries), self.categories)
        categories = tuple(dict.fromkeys([*self.categories, *filter(None, names)]))
        added = (0, 0), (0, len(categories) - len(self.categories))
        return replace(
            self,
            categories=categories,
            weights=np.pad(self.weights, added),
            scope=self.scope and replace(self.scope, profiles=np.pad(self.scope.profiles, added)),
            corrections=self.corrections + corrections_of(self.with_accents(corpus), names),
        )

    def with_accents(self, corpus: Corpus) -> Corpus:
        """Read unaccented documents by what the model knows, so that the rest of the batch has no say."""
        seen_in = np.maximum((1 + self.examples) * np.exp(1 - self.idf) - 1, _LEAST_COMMONNESS)
        # A term without accents may itself come from an unaccented keyword or example, so it proves nothing.
        is_kept = (seen_in > 1) | ~np.fromiter(map(str.isascii, self.terms), bool, len(self.terms))
        return Accents(list(compress(self.terms, is_kept.tolist())), seen_in[is_kept]).restore(corpus)

    def to_bytes(self) -> bytes:
        return pack(self)

    @staticmethod
    def from_bytes(data: bytes, name: str = "The model") -> "Model":
        return Model(**vars(unpack(data, name)))

    def save(self, path: PathLike, inputs: Iterable[PathLike] = (), *, force: bool = False) -> None:
        """Write a .dmodel file. It replaces only an earlier output or, with `force`, any file but one of `inputs`."""
        with writing_output(path, inputs, force) as stream:
            stream.write(self.to_bytes())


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
