import json

import pytest
from reading.made import LINES, read_bytes

MENU = "<nav><ul>" + "".join(f'<li><a href="/{n}">Chuyên mục {n}</a></li>' for n in range(8)) + "</ul></nav>"
HEADLINES = [f"Giá lúa ở huyện số {number} tăng mạnh sau mưa" for number in range(8)]
TEASERS = "".join(f'<div><h3><a href="/{n}.html">{headline}</a></h3></div>' for n, headline in enumerate(HEADLINES))


def read_page(data):
    return read_bytes("a.html", data)


def page(title, body):
    head = f'<head><meta charset="utf-8"><title>{title} - Báo Quê</title></head>'
    return f"<html>{head}<body>{MENU}{body}<footer>Bản quyền của tòa soạn</footer></body></html>".encode()


def test_an_article_keeps_its_headline_and_loses_what_surrounds_it():
    article = f"<article><h1>{LINES[0]}</h1>{''.join(f'<p>{line}</p>' for line in LINES[1:])}</article>"
    extras = f'<aside>{TEASERS}</aside><div class="ads">Mua ngay</div><div id="comments"><p>Bài hay quá</p></div>'
    read = read_page(page(LINES[0], article + extras))
    assert (read.text, read.heading) == ("\n".join(LINES), LINES[0])


def test_a_section_page_is_its_headlines():
    read = read_page(page("Nông nghiệp", TEASERS))
    assert read.heading == "Nông nghiệp"
    assert read.text.splitlines()[2:] == HEADLINES


def test_a_page_in_another_language_is_read_in_its_declared_encoding():
    markup = '<meta charset="windows-1251"><p>Сегодня хорошая погода</p>'
    assert read_page(markup.encode("cp1251")).text == "Сегодня хорошая погода"


@pytest.mark.parametrize("tag", ["center", "section", "dd", "figcaption", "address"])
def test_the_words_of_two_blocks_stay_apart(tag):
    assert read_page(f"<{tag}>Giá</{tag}><{tag}>l<ins>úa</ins></{tag}>".encode()).text == "Giá\nlúa"


PARAGRAPHS = "".join(f"<p>{line}</p>" for line in LINES[1:])
COOKIES = "Chúng tôi sử dụng cookie để nhớ lựa chọn của bạn và đo số lượt xem. " * 6
PITCH = "Hãy đăng ký gói đọc báo để đọc tiếp bài này. Mỗi tháng chỉ tốn bằng một ly cà phê, và hủy lúc nào cũng được."


def json_ld(**stated):
    return f'<script type="application/ld+json">{json.dumps({"@graph": [stated]})}</script>'


@pytest.mark.parametrize(
    "box", ['<div class="CookieBar"><p>{}</p></div>', "<div><p>{}</p></div>", "<dialog>{}</dialog>"]
)
@pytest.mark.parametrize("wrapper", ["main", "aside", 'div class="has-cookie-bar"'])
def test_a_cookie_notice_is_not_the_article(box, wrapper):
    body = f"{box.format(COOKIES)}<{wrapper}><h1>{LINES[0]}</h1>{PARAGRAPHS}</{wrapper.split()[0]}>"
    assert read_page(page(LINES[0], body)).text == "\n".join(LINES)


def test_an_article_may_speak_of_cookies_and_of_signing_up():
    own = [
        "Cookie là tệp nhỏ mà trang web lưu trong trình duyệt của người dùng.",
        "Phụ huynh đăng nhập cổng tuyển sinh để xem toàn bộ hồ sơ của con.",
    ]
    body = f"<article><h1>{LINES[0]}</h1><p>{own[0]}</p>{PARAGRAPHS}<p>{own[1]}</p></article>"
    read = read_page(page(LINES[0], body))
    assert (read.text.splitlines(), read.warnings) == ([LINES[0], own[0], *LINES[1:], own[1]], ())


def test_behind_a_subscription_pitch_the_stated_body_is_read_or_its_lack_is_told():
    body = f'<article><h1>{LINES[0]}</h1><p>{LINES[1]}</p><div class="box"><p>{PITCH}</p></div></article>'
    teaser = read_page(page(LINES[0], body))
    assert (teaser.text.splitlines(), [one.code for one in teaser.warnings]) == (LINES[:2], ["subscribers_only"])
    whole = read_page(page(LINES[0], body + json_ld(articleBody="\n".join(LINES[1:]))))
    assert (whole.text.splitlines(), whole.warnings) == (LINES, ())


@pytest.mark.parametrize(
    "stamp",
    [
        json_ld(datePublished="2024-03-05T08:00+07:00"),
        '<time datetime="2024-03-05"></time>',
        "<i class=date>5/3/2024</i>",
    ],
)
def test_a_saved_page_keeps_its_day_and_site(stamp):
    today, own = '<header><p class="date">1/1/2025</p></header>', '<link rel="canonical" href="https://www.bao.test/a">'
    body = f"{today}{own}<article><h1>{LINES[0]}</h1>{stamp}{PARAGRAPHS}</article>"
    assert read_page(page(LINES[0], body)).fields == {"date": "2024-03-05", "site": "bao.test"}


@pytest.mark.parametrize(
    "words", ["404", "Không tìm thấy trang", "Trang bạn đang tìm không tồn tại", "Bài viết đã bị gỡ", "Page not found"]
)
def test_a_page_that_says_not_found_is_gone(words):
    assert read_page(page("Báo Quê", f"<h1>{words}</h1>{TEASERS}")).message.code == "page_gone"


@pytest.mark.parametrize("words", ["Không tìm thấy trang sức bị mất", "404 hộ dân được cấp điện", "Lỗi 404 là gì"])
def test_a_headline_may_say_not_found(words):
    assert read_page(page(words, f"<article><h1>{words}</h1>{PARAGRAPHS}</article>")).heading == words
