from reading.made import LINES

from docmining.reading.pages import read_page

MENU = "<nav><ul>" + "".join(f'<li><a href="/{n}">Chuyên mục {n}</a></li>' for n in range(8)) + "</ul></nav>"
HEADLINES = [f"Giá lúa ở huyện số {number} tăng mạnh sau mưa" for number in range(8)]
TEASERS = "".join(f'<div><h3><a href="/{n}.html">{headline}</a></h3></div>' for n, headline in enumerate(HEADLINES))


def page(title, body):
    head = f'<head><meta charset="utf-8"><title>{title} - Báo Quê</title></head>'
    return f"<html>{head}<body>{MENU}{body}<footer>Bản quyền của tòa soạn</footer></body></html>".encode()


def test_an_article_keeps_its_headline_and_loses_what_surrounds_it():
    article = f"<article><h1>{LINES[0]}</h1>{''.join(f'<p>{line}</p>' for line in LINES[1:])}</article>"
    extras = f'<aside>{TEASERS}</aside><div class="ads">Mua ngay</div><div id="comments"><p>Bài hay quá</p></div>'
    assert read_page(page(LINES[0], article + extras)) == ("\n".join(LINES), LINES[0])


def test_a_section_page_is_its_headlines():
    text, heading = read_page(page("Nông nghiệp", TEASERS))
    assert heading == "Nông nghiệp"
    assert text.splitlines()[2:] == HEADLINES


def test_a_page_in_another_language_is_read_in_its_declared_encoding():
    markup = '<meta charset="windows-1251"><p>Сегодня хорошая погода</p>'
    assert read_page(markup.encode("cp1251"))[0] == "Сегодня хорошая погода"
