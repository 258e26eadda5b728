"""Comparing the methods, on the sample documents."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

import docmining
from docmining.errors import DocminingError, UsageError
from docmining.values.documents import Document
from docmining.values.options import METHODS

TOPICS = 8


@pytest.fixture(scope="module")
def documents(samples):
    return [replace(document, label=document.name.rpartition("-")[0]) for document in docmining.read(samples)]


@pytest.fixture(scope="module")
def comparison(documents):
    return docmining.compare(documents, TOPICS)


@pytest.fixture(scope="module")
def labelled(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for path in samples.glob("[bn]*.txt"):
        (topic := folder / path.name.rpartition("-")[0]).mkdir(exist_ok=True)
        shutil.copy(path, topic)
    return folder


def numbers(trial):
    return np.array([group or 0 for group in trial.assignment])


def test_each_row_is_what_cluster_gives_for_that_method(documents, comparison):
    assert tuple(trial.method for trial in comparison.trials) == METHODS
    for trial in comparison.trials:
        result = docmining.cluster(documents, None if trial.method == "dbscan" else TOPICS, method=trial.method)
        assert comparison.names == tuple(document.name for document in result.documents)
        assert trial.assignment == tuple(document.group for document in result.documents)
        assert list(zip(trial.titles, trial.sizes, strict=True)) == [(g.title, g.size) for g in result.groups]
        assert sum(trial.sizes) + trial.ungrouped == len(documents)


def test_no_method_puts_most_of_a_varied_collection_in_one_group(documents, comparison):
    assert [trial.method for trial in comparison.trials if trial.sizes[0] > len(documents) / 2] == []


@pytest.mark.parametrize("space", ["topics", "tfidf"])
def test_internal_scores_are_scikit_learns_on_the_documents_own_vectors(documents, space):
    vectors = docmining.cluster(documents, TOPICS).vectors.astype(float)
    for trial in docmining.compare(documents, TOPICS, space=space).trials:
        groups, scores = numbers(trial), trial.scores
        errors = [((vectors[groups == g] - vectors[groups == g].mean(axis=0)) ** 2).sum() for g in set(groups)]
        assert scores.sse == pytest.approx(sum(errors), rel=1e-4)
        if len(errors) > 1:
            assert scores.silhouette == pytest.approx(
                metrics.silhouette_score(vectors, groups, metric="cosine"), abs=1e-4
            )
            assert scores.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(vectors, groups), rel=1e-4)


def test_agreement_with_the_labels_is_scikit_learns(documents, comparison):
    truth = [document.label for document in documents]
    assert comparison.labels == tuple(sorted(set(truth)))
    for trial in comparison.trials:
        agreement = trial.scores.agreement
        assert agreement.nmi == pytest.approx(metrics.normalized_mutual_info_score(truth, numbers(trial)))
        assert agreement.ari == pytest.approx(metrics.adjusted_rand_score(truth, numbers(trial)))
        counts = Counter(zip(trial.assignment, truth, strict=True))
        rows = [*range(1, trial.groups + 1), *[None] * bool(trial.ungrouped)]
        assert agreement.confusion == tuple(tuple(counts[row, label] for label in comparison.labels) for row in rows)


def test_a_curve_has_the_scores_of_a_run_at_each_k(documents, comparison):
    assert set(comparison.curves) == {"kmeans", "agnes", "diana"}
    for k, compared in (TOPICS, comparison), (2, docmining.compare(documents, 2, methods=list(comparison.curves))):
        for trial in compared.trials:
            if curve := comparison.curves.get(trial.method):
                assert curve[k].sse == pytest.approx(trial.scores.sse)
                assert curve[k].agreement.nmi == pytest.approx(trial.scores.agreement.nmi)


def test_without_k_every_method_gets_the_number_that_cluster_chooses(documents):
    chosen = docmining.cluster(documents)
    compared = docmining.compare(documents, methods=["kmeans", "em"])
    assert compared.choice == chosen.choice
    assert [trial.groups for trial in compared.trials] == [len(chosen.groups)] * 2


def test_copies_count_against_the_labels_but_not_in_the_geometry(documents):
    copies = [replace(documents[0], name=f"{n} {documents[0].name}") for n in range(5)]
    blank = Document("số.txt", "... 123", label=documents[0].label)
    compared = docmining.compare([*documents, *copies, blank], TOPICS, methods=["agnes"])
    [trial] = compared.trials
    assert len(compared.names) + len(compared.skipped) == len(documents) + 6
    assert np.sum(trial.scores.agreement.confusion) == len(compared.names)
    [plain] = docmining.compare([*documents, blank], TOPICS, methods=["agnes"]).trials
    assert trial.sizes != plain.sizes
    assert trial.scores.sse == pytest.approx(plain.scores.sse)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("k", [None, 1])
def test_the_smallest_collections(documents, count, k):
    compared = docmining.compare([document.text for document in documents[::20][:count]], k)
    assert [sum(trial.sizes) + trial.ungrouped for trial in compared.trials] == [count] * len(METHODS)
    assert all(trial.scores.agreement is None for trial in compared.trials)


@pytest.mark.parametrize(
    "options", [{"methods": ["kmean"]}, {"methods": []}, {"methods": ["em"], "linkage": "ward"}, {"linkage": "wards"}]
)
def test_wrong_options_are_refused_before_anything_is_read(options):
    def unread():
        raise AssertionError
        yield

    with pytest.raises(UsageError):
        docmining.compare(unread(), 2, **options)


def test_more_groups_than_documents_is_an_error(documents):
    with pytest.raises(DocminingError, match="4"):
        docmining.compare(documents[:3], 4)


def test_the_command_prints_a_row_a_method_and_the_best_confusion_table(run, labelled):
    done = run("compare", labelled, "--labels", "-k", 4)
    assert (done.returncode, done.stderr) == (0, "")
    lines = done.stdout.splitlines()
    header = next(at for at, line in enumerate(lines) if line.startswith("Method "))
    assert " ".join(lines[header].split()).endswith("Seconds SSE Silhouette Davies-Bouldin Purity Entropy NMI ARI")
    assert tuple(line.split()[0] for line in lines[header + 1 : header + 11]) == METHODS
    assert "= nong-nghiep" in done.stdout


def test_the_command_writes_reports_and_uses_labels_only_when_asked(run, labelled, tmp_path):
    done = run("compare", labelled, "--method", "som", "--method", "agnes", "--out", "-", "--out", tmp_path / "a.html")
    found = json.loads(done.stdout)
    assert [row["method"] for row in found["methods"]] == ["som", "agnes"]
    assert not found["labels"]
    assert "Scores by number of groups" in (tmp_path / "a.html").read_text("utf-8")


def test_labels_from_a_folder_without_subfolders_is_one_clear_line(run, samples):
    done = run("compare", samples, "--labels")
    assert (done.returncode, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1
    assert "category folders" in done.stderr
