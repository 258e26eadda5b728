"""Results made by hand, so that these tests do not depend on how well anything clusters."""

import io
from collections import Counter

import numpy as np
from scipy.cluster.hierarchy import linkage

from docmining import reports
from docmining.messages import Message
from docmining.values.comparisons import Agreement, Comparison, Scores, Trial
from docmining.values.documents import Document, Row, Skipped, SourceTable
from docmining.values.results import (
    GENERAL,
    GIBBERISH,
    SUBJECT,
    Answer,
    Categorised,
    Choice,
    Group,
    Grouping,
    Mention,
    Placement,
    Tree,
)

SHEET = SourceTable("a.csv", "Góp ý")
SKIPPED = (Skipped("trống.txt", Message("empty")),)


def rendered(result, suffix, translate=str):
    stream = io.BytesIO()
    reports.render(result, suffix, stream, translate)
    return stream.getvalue()


def grouping():
    groups = (Group(1, "Bóng đá, đội tuyển", ("bóng đá", "cầu thủ"), 3), Group(2, "Giá vàng", ("vàng",), 1))
    documents = (
        Placement(Document("a/tin.txt", ""), 1, "Trận chung kết", "heading", 0.5, second_group=2),
        Placement(
            Document("b/tin.txt", "", fields={"Group": "cũ", "Ngày": "2/9"}),
            1,
            "Đội tuyển thắng lớn",
            "proposed",
            0.71234,
        ),
        Placement(Document("bản sao.txt", ""), 1, "Trận chung kết", "heading", 0.5, duplicate_of="a/tin.txt"),
        Placement(Document("vàng.txt", ""), 2, "Vàng tăng giá", "heading", 1.0),
        Placement(Document("lạc.txt", ""), None, "Lạc đề", "proposed", 0.0),
    )
    vectors = np.array([[1, 0], [0.8, 0.6], [1, 0], [0, 1], [0, 0]], np.float32)
    tree = Tree(linkage(vectors[[0, 1, 3]], "average"), np.array([0, 1, 0, 2, -1]))
    notes = (Message("reader_hung", {"seconds": 61}),)
    return Grouping(groups, documents, SKIPPED, "agnes", notes, Choice(2, {2: 0.4, 3: 0.25}, (3,)), tree, vectors)


def levels():
    """A grouping after edits, with subgroups, an empty group, a version and a file read in part."""
    parts = (Group(9, "Hao pin", ("hao", "tụt"), 2, weights=(1, 0.4)), Group(8, "Sạc chậm", ("sạc",), 1))
    groups = (Group(5, "Pin", ("pin",), 4, subgroups=parts), Group(2, "Giá", ("giá",), 1), Group(7, "Loa", (), 0))
    cut = Document("b.txt", "", warnings=(Message("reader_hung", {"seconds": 61}),))
    documents = (
        Placement(Document("a.txt", ""), 5, "Tụt pin", "user", 0.9, subgroup=9),
        Placement(cut, 5, "Sạc", "heading", 0.8, subgroup=8),
        Placement(Document("c.txt", ""), 5, "Tụt pin", "heading", 0.7, subgroup=9, version_of="a.txt"),
        Placement(Document("d.txt", ""), 5, "Pin", "heading", 0.6),
        Placement(Document("e.txt", ""), 2, "Rẻ", "heading", 0.5),
    )
    return Grouping(groups, documents, vectors=np.eye(5, dtype=np.float32), title="Ý kiến về điện thoại")


def commented(comments):
    """A grouping of rows that are each a text, its topics' tones by title, and its other columns."""
    titles = dict.fromkeys(title for _text, topics, _fields in comments for title in topics)
    ids, roles = (
        {title: id for id, title in enumerate(titles, 1)},
        {"Khen chung": GENERAL, "Không có nội dung": GIBBERISH},
    )
    groups = tuple(Group(id, title, (), 0, role=roles.get(title, SUBJECT)) for title, id in ids.items())
    documents = []
    for number, (text, topics, fields) in enumerate(comments, 2):
        document = Document(f"a.csv#{number}", text, fields=fields, row=Row(SHEET, number))
        mentions = tuple(Mention(ids[title], text, tone) for title, tone in topics.items())
        documents.append(Placement(document, None, "", "proposed", 0.5, topics=mentions))
    return Grouping(groups, tuple(documents))


def alternating(items):
    """What was read, with its documents put in two groups by turns."""
    items = list(items)
    read = [item for item in items if isinstance(item, Document)]
    groups = (Group(1, "Lẻ", (), (len(read) + 1) // 2), Group(2, "Chẵn", (), len(read) // 2))
    documents = tuple(Placement(one, at % 2 + 1, one.text[:9], "proposed", 0.5) for at, one in enumerate(read))
    return Grouping(groups, documents, tuple(item for item in items if isinstance(item, Skipped)))


def saying(text):
    """A grouping with the same text wherever users' text can stand."""
    documents = tuple(
        Placement(Document(text + end, "", fields={text: text}), 1, text, "proposed", 0.5) for end in ("", "2")
    )
    tree = Tree(np.array([[0, 1, 0.5, 2]]), np.arange(2))
    skipped = (Skipped(text, Message("empty")),)
    return Grouping((Group(1, text, (text,), 2),), documents, skipped, tree=tree, vectors=np.eye(2, dtype=np.float32))


def blobs(count, k):
    """A grouping of noisy vectors around k centres, with a tree if it is small."""
    random = np.random.default_rng(0)
    labels = np.arange(count) % k
    vectors = random.normal(size=(k, 30))[labels] + 0.3 * random.normal(size=(count, 30))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    groups = tuple(Group(at + 1, f"Chủ đề {at + 1}, việc khác", (), n) for at, n in Counter(labels.tolist()).items())
    documents = tuple(
        Placement(Document(f"{n}.txt", ""), int(at) + 1, f"Bài {n}", "heading", 0.5) for n, at in enumerate(labels)
    )
    tree = Tree(linkage(vectors, "average"), np.arange(count)) if 1 < count <= 1000 else None
    return Grouping(groups, documents, tree=tree, vectors=vectors)


def categories():
    answers = (
        Answer(
            Document("https://example.com/a", ""),
            "Thể thao",
            0.9,
            False,
            "Xe",
            ("bóng đá", "bàn thắng"),
            "Trận chung kết",
        ),
        Answer(
            Document("mơ hồ.txt", "", fields={"category": "cũ"}), "Xe", 0.2, True, "Du lịch", ("đường",), "Trên đường"
        ),
    )
    return Categorised(("Du lịch", "Thể thao", "Xe"), answers, SKIPPED)


def comparison(labelled=True):
    good = Scores(1.5, 0.4, 0.9, Agreement(1.0, 0.0, 1.0, 1.0, ((0, 2), (1, 0))) if labelled else None)
    poor = Scores(2.5, None, None, Agreement(0.67, 0.67, 0.27, -0.5, ((1, 1), (0, 1))) if labelled else None)
    trials = (
        Trial("dbscan", (2,), 1, 0.5, poor, (1, None, 1), ("Tất cả",)),
        Trial("kmeans", (2, 1), 0, 0.25, good, (1, 1, 2), ("Bóng đá", "Giá vàng")),
    )
    labels = ("kinh doanh", "thể thao") if labelled else ()
    return Comparison(2, trials, {"kmeans": {1: poor, 2: good}}, ("a", "b", "c"), labels, SKIPPED)
