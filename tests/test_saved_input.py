"""A saved result as the command line's input."""

import json
import shutil

import pytest


@pytest.fixture
def listing(run, samples, tmp_path):
    def listed(*arguments):
        return json.loads(run("cluster", *arguments, "--out", "-", cwd=tmp_path).stdout)

    shutil.copytree(samples, tmp_path / "papers")
    return listed


def test_a_saved_result_is_reported_and_regrouped_without_its_files(listing, tmp_path):
    first, direct = listing("papers", "-k", "3", "--save", "a.dresult"), listing("papers", "-k", "5")
    shutil.rmtree(tmp_path / "papers")
    assert listing("a.dresult") == listing("--result", "a.dresult") == first
    assert listing("a.dresult", "-k", "5", "--save", "a.dresult") == direct
    assert listing("a.dresult") == direct


def test_a_saved_result_is_sorted_into_folders(listing, run, tmp_path):
    count = len(listing("papers", "--save", "a.dresult")["documents"])
    run("organise", "--result", "a.dresult", "-k", "2", "--into", "sorted", cwd=tmp_path)
    copies = list((tmp_path / "sorted").glob("*/**/*.txt"))
    assert (len(copies), len({path.relative_to(tmp_path).parts[1] for path in copies})) == (count, 2)


def test_an_option_that_needs_the_files_is_refused(run, tmp_path):
    refused = run("cluster", "a.dresult", "--all-pages", cwd=tmp_path)
    assert (refused.returncode, "read again" in refused.stderr) == (2, True)
