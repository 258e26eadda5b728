"""A title for each document."""

from docmining.vectors.corpus import Corpus


def title_documents(corpus: Corpus) -> list[str]:
    """Return each document's own heading, or else a clause from its opening."""
    forms = corpus.vocabulary.forms
    return [
        entry.heading or " ".join("".join(forms[word] for word in corpus.words[start : min(end, start + 12)]).split())
        for entry, start, end in zip(corpus.entries, corpus.starts, corpus.ends, strict=True)
    ]
