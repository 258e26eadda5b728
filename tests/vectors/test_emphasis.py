from dataclasses import replace

import pytest

from docmining.values.documents import Document, Origin
from docmining.values.records import Record
from docmining.vectors.corpus import gather
from docmining.vectors.term_weights import emphasised
from docmining.vectors.tfidf import count_listed

TERMS = ["bán", "học", "học phí", "ngân sách", "scan", "tài liệu", "thuế"]
TEXT = "Chuyện đã qua. " * 30 + "Phải bán và nộp thuế để đi học."


def stressed(**details):
    corpus = gather([TEXT])
    entry = replace(Document("a.txt", "", origin=Origin("a.txt")), **details)
    counts = count_listed(corpus, TERMS)
    extra = emphasised(counts, replace(corpus, entries=[entry]), TERMS) - counts
    return {TERMS[column] for column in extra.nonzero()[1]}


@pytest.mark.parametrize("name", ["Ngân sách, thuế.docx", "2024/ngan_sach-thue(2).pdf", "NganSachThue.v2.txt"])
def test_a_files_name_is_evidence_however_it_is_typed(name):
    assert stressed(name=name) == {"ngân sách", "thuế"}


@pytest.mark.parametrize("name", ["scan0001.pdf", "Scan 12.pdf", "Tài liệu 3.docx", "ngân sách/1.txt", "1.thue"])
def test_folders_and_empty_names_are_not(name):
    assert not stressed(name=name)


def test_nor_is_the_name_of_what_is_no_file():
    assert not stressed(name="ngân sách", origin=None)


def test_a_heading_gives_its_longest_terms_and_a_papers_subject_replaces_it():
    assert stressed(heading="Học phí: tăng") == {"học phí"}
    assert stressed(heading="Học phí", record=Record(subject="Về ngân sách")) == {"ngân sách"}


def test_an_opening_counts_unless_it_is_a_letterhead():
    corpus = gather(["Nộp thuế. " + TEXT])
    counts = count_listed(corpus, TERMS)
    for record, is_stressed in (Record(), True), (Record(kind="Thông báo"), False):
        entries = [Document("a", "", record=record)]
        assert (emphasised(counts, replace(corpus, entries=entries), TERMS) != counts).nnz == is_stressed
