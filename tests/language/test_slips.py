import random
import re
from pathlib import Path

import pytest
from reading.made import TEXT

from docmining.language.legacy_fonts import repair

SAMPLES = sorted((Path(__file__).parents[2] / "corpora" / "samples").glob("*.txt"))
TEARS = {"before": r"(?<=\w)(?=[Ạ-ỹ])", "after": r"(?<=[Ạ-ỹ])(?=\w)", "both": r"(?<=\w)(?=[Ạ-ỹ])|(?<=[Ạ-ỹ])(?=\w)"}


@pytest.mark.parametrize("tear", TEARS.values(), ids=TEARS)
@pytest.mark.parametrize(("share", "gap"), [(1, " "), (0.5, " "), (1, "\xa0")])
def test_torn_syllables_are_joined(tear, share, gap):
    chance = random.Random(1)
    assert repair(re.sub(tear, lambda _: gap * (chance.random() < share), TEXT)) == TEXT


def test_only_the_torn_paragraph_of_a_text_is_joined():
    sound = f"{TEXT}\n" * 9 + "Số hàng là m và số cột là n.\n"
    assert repair(f"{sound}K ế ho ạ ch c ủ a tr ạ m thú y và s ở y t ế") == f"{sound}Kế hoạch của trạm thú y và sở y tế"


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("chất lựơng", "chất lượng"),
        ("TÍÊNG VỊÊT", "TIẾNG VIỆT"),
        ("Qúa nhiều ngươì, gía cuả hòan cảnh naò", "Quá nhiều người, giá của hoàn cảnh nào"),
        ("kinh tê´ va` xã hội, tiê´n bộ, y tê \u0301", "kinh tế và xã hội, tiến bộ, y tế"),
    ],
)
def test_a_tone_goes_to_its_vowel(typed, right):
    assert repair(typed) == right


@pytest.mark.parametrize(
    "text",
    [
        "hòa bình, hoà bình, thủy lợi, thuỷ lợi, giặt gịa, gìn giữ, gùi, quỳ, thuở, khuỷu tay",
        "Điểm A ở trên, điểm B ở dưới, cạnh b ứng với góc B; số hàng là m và có n cột, điểm c khoản 1",
        "sp k ổn ạ, có ng bảo k ưng, shop rep ib e vs ạ, mua đc 2 c ạ",
        "Gọi hàm `ma` rồi `chu`. Ông Raúl García nói it´s, I`m nha~",
        "Cô ấy hát bài I`m yours",
        "O baú está aí, e daí saiu",
    ],
)
def test_sound_text_is_left_alone(text):
    assert repair(text) == text


def test_the_samples_are_left_alone():
    texts = [path.read_text("utf-8") for path in SAMPLES]
    assert texts
    assert list(map(repair, texts)) == texts
