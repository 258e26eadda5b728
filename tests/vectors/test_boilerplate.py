from docmining.vectors.boilerplate import find_boilerplate, trim_boilerplate
from docmining.vectors.corpus import gather

HEAD = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc\n"
FOOT = "\nBản quyền thuộc về báo điện tử. Giấy phép số {}.\nGhi rõ nguồn khi phát hành lại thông tin từ trang này."


def words_left(texts):
    whole = gather(texts)
    corpus = trim_boilerplate(whole, find_boilerplate(whole))
    forms = corpus.vocabulary.forms
    spans = zip(corpus.starts, corpus.ends, strict=True)
    return ["".join(forms[word] for word in corpus.words[start:end]).split() for start, end in spans]


def test_letterheads_and_footers_go(topics):
    bodies = [each[0].strip() for each in topics.values()]
    wrapped = [HEAD + body + FOOT.format(number) for number, body in enumerate(bodies)]
    assert words_left(wrapped) == [body.split() for body in bodies]


def test_what_only_two_documents_share_stays(texts):
    pair = [texts[0] + FOOT, texts[20] + FOOT]
    assert words_left(pair) == [text.split() for text in pair]


def test_short_answers_that_repeat_a_sentence_stay_whole():
    answers = [f"Giao hàng nhanh. {more}" for more in ("Giá rẻ.", "Đóng gói kỹ.", "Sẽ mua lại.", "Cảm ơn.")]
    assert words_left(answers) == [answer.split() for answer in answers]
