import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading.made import LINES, TCVN3, TEXT, VNI

from docmining.language import legacy_fonts
from docmining.language.garbled import is_garbled, is_misspelt_throughout
from docmining.language.legacy_fonts import fonts_around, repair
from docmining.language.normalise import clean, fold

OTHER_TEXT = [
    "Où est passé l'été ? À côté de la forêt, près du château, on a déjà goûté à la crème brûlée.",
    "El niño pequeño comió más de lo que quería, y después preguntó: ¿dónde está mamá?",
    "Não há razão para que a população vá à estação só às três, já que é cedo.",
    "Die Größe der Häuser überrascht: schöne Gärten, süße Äpfel und Öl für Jürgen.",
    "På ön där vi bor är sjön blå, så vi går ut på ängen när vi får.",
    "Það er gott að búa á Íslandi, því þar er fólkið vinsamlegt.",
    "© 2020 Acme® · 5 µm ± 0.1 · ½ cup · § 12 ¶ 3 · 4 × 5 ÷ 2 · £9",
    "Сегодня хорошая погода. 今天天气很好。 วันนี้อากาศดี",
    "Ông François Müller tới Hà Nội, giá 5 × 3 m², © Báo Điện tử. Mệnh đề ¬p và R&D, &#60;.",
    "Toán, Lý, Hoá và Sinh là các môn chính",
    fold(TEXT),
]


@pytest.mark.parametrize("text", OTHER_TEXT)
def test_sound_text_is_neither_altered_nor_refused(text):
    assert repair(text) == text
    long = " ".join([text] * 20)
    assert not any(check(long) for check in (is_garbled, is_misspelt_throughout))


def test_the_samples_are_not_altered(samples):
    for path in samples.glob("*.txt"):
        text = path.read_text(encoding="utf-8")
        assert repair(text) == clean(text)
        assert not is_misspelt_throughout(text)


@given(st.lists(st.tuples(st.sampled_from([LINES, TCVN3, VNI]), st.integers(0, 3)), min_size=1, max_size=8))
def test_fonts_may_change_with_every_paragraph(paragraphs):
    text = "\n".join(font[line] for font, line in paragraphs)
    assert repair(text).lower() == "\n".join(LINES[line] for _, line in paragraphs).lower()


@pytest.mark.parametrize("foreign", OTHER_TEXT[:4])
def test_a_foreign_paragraph_survives_in_an_old_document(foreign):
    assert repair(f"{TCVN3[2]}\n{foreign}\n{VNI[3]}") == f"{LINES[2]}\n{foreign}\n{LINES[3]}"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Céng hoµ x· héi chñ nghÜa ViÖt Nam", "Cộng hoà xã hội chủ nghĩa Việt Nam"),
        ("QUYÕT §ÞNH CñA THñ T¦íNG", "QUYẾT ĐỊNH CỦA THỦ TƯỚNG"),
        ("COÄNG HOØA XAÕ HOÄI", "CỘNG HÒA XÃ HỘI"),
        ("ng-êi lao ®éng ®-îc h-ëng l-¬ng", "người lao động được hưởng lương"),
        ("lao ®éng ®îc hëng l¬ng", "lao động được hưởng lương"),
        ("Điều 1. Ph¹m vi ®iÒu chØnh của luật", "Điều 1. Phạm vi điều chỉnh của luật"),
        ("ngư¬ời dân nh¬ư thế", "người dân như thế"),
        ("Ghi và ₫ọc ₫ối tượng, giá 5.000₫/cái hay ₫ 20", "Ghi và đọc đối tượng, giá 5.000₫/cái hay ₫ 20"),
        ("Vi&#7879;t Nam v&agrave; L&#224;o", "Việt Nam và Lào"),
    ],
)
def test_what_old_programs_left_is_mended(typed, meant):
    assert repair(typed) == meant


def test_a_short_cell_takes_the_font_of_its_table():
    assert repair("Sè") == "Sè"
    assert repair("Sè", fonts_around(TCVN3[1])) == "Số"
    assert repair("Toán", fonts_around(f"{VNI[1]}\n{LINES[2]}")) == "Toán"


def test_a_huge_text_is_repaired_in_pieces_without_loss(monkeypatch):
    monkeypatch.setattr(legacy_fonts, "PIECE_CHARACTERS", 300)
    assert repair("\r\n".join(VNI * 20)) == "\n".join(LINES * 20)


@given(st.text())
def test_any_text_can_be_stored_after_its_repair(text):
    assert b"\0" not in repair(text + "\ud800").encode()
