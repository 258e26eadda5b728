"""A model-written sheet of comments on a guest house. Each is made of clauses whose topics and tones are known."""

import csv
import io
import random

CLAUSES = {
    "Nhân viên": (
        ["nhân viên niềm nở", "nv rất lịch sự", "lễ tân không hề thô lỗ"],
        ["nv cọc cằn", "nhân viên ko nhiệt tình", "lễ tân quá chậm"],
    ),
    "Giá cả": (["giá hợp lý", "giá cả phải chăng", "khá rẻ"], ["giá hơi cao", "đắt quá", "giá chưa hợp lý"]),
    "Wifi": (["wifi mạnh", "wifi ko bị chập chờn"], ["wifi yếu", "không có wifi", "internet chập chờn"]),
    "Chỗ để xe": (["chỗ đỗ xe rộng rãi", "gửi xe thuận tiện"], ["bãi xe chật", "mong có thêm chỗ để xe"]),
    "Thuyền thúng": (
        ["thuyền thúng rất thú vị", "thuyền thúng an toàn"],
        ["thuyền thúng cũ kỹ", "thuyền thúng bị hỏng"],
    ),
}
STAFF, PRICE, WIFI, PARKING, BOATS = CLAUSES


def made(count=120, seed=0):
    """Return the comments, and for each its topics with whether they are blamed, the first clause's first."""
    chance, texts, truths = random.Random(seed), [], []
    for _ in range(count):
        truth = {topic: chance.random() < 0.5 for topic in chance.sample(list(CLAUSES), chance.randint(1, 3))}
        clauses = [chance.choice(CLAUSES[topic][is_blamed]) for topic, is_blamed in truth.items()]
        text = chance.choice([", ", ". ", " nhưng "]).join(clauses).capitalize()
        texts.append(f"{text} ({len(texts)})")
        truths.append(truth)
    return texts, truths


def as_csv(texts, **columns):
    out = io.StringIO()
    rows = zip(range(1, len(texts) + 1), texts, *columns.values(), strict=True)
    csv.writer(out).writerows([["STT", "Nội dung", *columns], *rows])
    return out.getvalue().encode()


def found(result):
    """The same for a result, by the titles of its groups."""
    titles = {group.id: group.title for group in result.groups}
    return [{titles[id]: id in one.complaints for id in (one.group, *one.also) if id} for one in result.documents]
