"""Clustering from end to end."""

import os
from collections.abc import Collection, Sequence

from numpy.typing import ArrayLike

from docmining.errors import UsageError
from docmining.files import PathLike
from docmining.reading.own_outputs import RESULT_SUFFIX
from docmining.result import Result, as_terms, index_of, load
from docmining.stages import schemes
from docmining.stages.encoded import Encoded
from docmining.stages.naming import name_all
from docmining.stages.texts import Documents, only_labelled, read_texts
from docmining.values.arrangement import Arrangement
from docmining.values.options import SEMANTIC_MODEL, GroupingOptions
from docmining.values.progress import Progress, no_progress
from docmining.vectors.arrays import one_blas_thread
from docmining.vectors.batches import segment_batch as segment_batch  # for those who store documents as they are read
from docmining.vectors.corpus import Segmented as Segmented


def cluster(
    documents: Documents,
    k: int | None = None,
    *,
    method: str = "kmeans",
    linkage: str | None = None,
    space: str = "topics",
    stop_words: Collection[str] = (),
    examples: Documents | None = None,
    seeded: bool = False,
    semantic: bool | str = False,
    embeddings: ArrayLike | None = None,
    save: PathLike | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Result:
    """Sort documents, from `read` or as strings, into titled groups: exactly k, or as many as they suggest.

    `examples` are labelled documents, as from `read_labelled`, that start and name groups; they stay in those groups
    unless `seeded`. `semantic` is True or a sentence-transformers model's name or folder, and `embeddings` a matrix
    of your own with a row for each document. `save` is a path for a model that `categorise` can apply or, if it ends
    in .dresult, for the whole result. With `force` it may replace a file that docmining did not write.
    """
    options, model = GroupingOptions(k, method, linkage, space), _model_name(semantic)
    if examples is None and seeded:
        raise UsageError("seeded_without_examples")
    if examples is not None and (method != "kmeans" or embeddings is not None):
        raise UsageError("examples_need_kmeans" if embeddings is None else "embeddings_with_examples")
    if space == "tfidf" and (model or embeddings is not None):
        raise UsageError("embeddings_need_topics")
    if save is not None:
        from docmining.overwriting import check_output

        check_output(save, force=force)

    texts = read_texts(documents, 0, model, embeddings, progress)
    count, inputs = len(texts.ids), len(texts.ids) + len(texts.corpus.skipped)
    if examples is not None:
        texts = texts.joined(only_labelled(read_texts(examples, inputs, model, None, progress)))
    with one_blas_thread():
        encoded = Encoded.fit(texts, as_terms(stop_words), model)
        if examples is None:
            result = group(encoded, k, method, linkage, space=space, progress=progress)
        else:
            progress("grouping", 0, 0)
            arrangement = schemes.from_examples(encoded, count, options, seeded)
            progress("naming", 0, 0)
            result = Result(encoded, name_all(encoded, arrangement)).without(encoded.ids[count:]).renumbered()
    result = Result(result.encoded, result.arrangement, inputs, index_of(documents))
    if save is not None:
        keep(result, save, force, progress)
    return result


def place_in_saved(
    documents: Documents, path: PathLike, save: PathLike | None, force: bool, progress: Progress
) -> Result:
    """Return the documents in the groups of a saved result. What is saved anew holds the earlier ones too."""
    earlier = load(path)
    both = earlier.added(documents, progress=progress)
    if save is not None:
        keep(both, save, force, progress)
    return earlier.only_new(both)


def keep(result: Result, path: PathLike, force: bool, progress: Progress) -> None:
    """Save the whole result under a name that ends in .dresult, and under any other a model of its groups."""
    from docmining.overwriting import originals

    if os.fspath(path).lower().endswith(RESULT_SUFFIX):
        result.save(path, force=force)
    else:
        result.to_model(progress).save(path, originals(result.documents, result.skipped), force=force)


def encode(
    documents: Documents,
    *,
    ids: Sequence[int] | None = None,
    stop_words: Collection[str] = (),
    semantic: bool | str = False,
    progress: Progress = no_progress,
) -> Encoded:
    """The first half of `cluster`, for those who group the same documents in several ways."""
    texts = read_texts(documents, 0 if ids is None else ids, _model_name(semantic), None, progress)
    with one_blas_thread():
        return Encoded.fit(texts, as_terms(stop_words), _model_name(semantic))


def group(
    encoded: Encoded,
    k: int | None = None,
    method: str = "kmeans",
    linkage: str | None = None,
    *,
    space: str = "topics",
    progress: Progress = no_progress,
) -> Result:
    """The second half of `cluster`."""
    blank = Result(encoded, Arrangement.blank(len(encoded)))
    return blank.regrouped(k, method=method, linkage=linkage, space=space, progress=progress).renumbered()


def _model_name(semantic: bool | str) -> str | None:
    return SEMANTIC_MODEL if semantic is True else os.fspath(semantic or "") or None
