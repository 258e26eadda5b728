"""Paths as cmd.exe and PowerShell hand them over."""

import click
import pytest

from docmining.cli.input_options import expand_wildcards, typed_path


def test_a_wildcard_passes_over_what_a_folder_would(run, tmp_path):
    for name in "b.txt", "a.txt", "~$a.txt", "Thumbs.db":
        (tmp_path / name).write_text(f"Tệp {name}", encoding="utf-8")
    done = run("text", "*", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == run("text", "a.txt", "b.txt", cwd=tmp_path).stdout


def test_brackets_are_part_of_a_name_and_a_pattern_without_matches_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "[2024] báo cáo.txt", "2 báo cáo.txt":
        (tmp_path / name).touch()
    link = "https://news.test/?page=2"
    assert expand_wildcards(("[2024]*", "*.pdf", link)) == ("[2024] báo cáo.txt", "*.pdf", link)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    assert typed_path("~") == str(tmp_path)


def test_a_backslash_before_the_closing_quotation_mark_is_mended_or_named():
    assert typed_path('My files"') == "My files"
    with pytest.raises(click.BadParameter, match="Leave out"):
        typed_path('My files" -k 3')
