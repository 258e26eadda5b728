import random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from titles.written import CLINIC, ENGLISH, MOTTO, OFFICE, SURVEY, name, titles

from docmining.language.normalise import fold
from docmining.language.wordlists import as_term, word_set
from docmining.titles.groups import title_groups, title_levels
from docmining.values.documents import Document
from docmining.values.records import Record
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import gather

FOLDER_NAMES = {
    "bong-da": {"bóng đá"},
    "du-lich": {"du lịch"},
    "giao-thong": {"giao thông"},
    "nau-an": {"nấu ăn", "món ăn", "nấu ăn và món ăn", "ẩm thực"},
    "ngan-hang": {"ngân hàng", "ngân hàng và tín dụng"},
    "nong-nghiep": {"nông nghiệp", "nông lâm ngư nghiệp"},
    "suc-khoe": {"sức khoẻ", "y tế", "bệnh viện", "y tế và sức khoẻ"},
    "truong-hoc": {"giáo dục"},
}


@pytest.fixture(scope="module")
def topics(samples):
    return [[path.read_text("utf-8") for path in sorted(samples.glob(f"{topic}-*.txt"))] for topic in FOLDER_NAMES]


def phrases(title):
    return as_term(title).split(", ")


def shown(naming):
    return fold(" | ".join([naming.title, *naming.terms[:3]]))


def test_each_sample_topic_goes_by_its_subject(topics):
    for title, expected in zip(titles(topics), FOLDER_NAMES.values(), strict=True):
        assert phrases(title)[0] in expected


def test_a_title_has_eight_syllables_at_most_and_repeats_no_phrase(topics):
    for naming in name([topic[start::2] for topic in topics for start in (0, 1)] + OFFICE + SURVEY):
        assert naming.title not in naming.alternatives
        for title in (naming.title, *naming.alternatives):
            parts = phrases(title)
            assert len(parts) == len(set(parts))
            assert len(title.split()) <= 8
            assert title[0].isupper()
            assert word_set("stopwords-vi").isdisjoint(parts)


def test_key_terms_have_falling_weights(topics):
    for naming in name(topics):
        assert len(naming.weights) == len(naming.terms) > 5
        assert naming.weights[0] == 1
        assert list(naming.weights) == sorted(naming.weights, reverse=True)


def test_a_word_that_all_groups_share_names_no_group():
    corpus = gather([text for group in CLINIC for text in group])
    labels = np.repeat(np.arange(len(CLINIC)), list(map(len, CLINIC)))
    levels = title_levels(corpus, labels, np.full(len(labels), -1), np.ones(len(labels)))
    assert [naming.title for naming in levels.groups] == ["Viêm dạ dày", "Sỏi thận", "Đau mắt đỏ"]


def test_what_most_documents_say_names_the_collection():
    corpus = gather([text + " Hãy đi khám sức khỏe." for group in CLINIC for text in group])
    labels = np.arange(len(corpus)) // len(CLINIC[0])
    name = title_levels(corpus, labels, np.full(len(labels), -1), np.ones(len(labels))).name
    assert name in ("Đi khám sức khỏe", "Triệu chứng")  # every text has both


def test_unrelated_topics_give_the_collection_no_name(topics):
    corpus = gather([text for topic in topics for text in topic])
    labels = np.arange(len(corpus)) // len(topics[0])
    assert title_levels(corpus, labels, np.full(len(corpus), -1), np.ones(len(corpus))).name == ""


def test_subgroups_are_named_against_each_other(topics):
    parts = [*CLINIC, topics[0]]
    corpus = gather([text for part in parts for text in part])
    leaves = np.repeat(np.arange(4), list(map(len, parts)))
    labels, sublabels = (leaves == 3) * 1, np.where(leaves == 3, -1, leaves)
    levels = title_levels(corpus, labels, sublabels, np.ones(len(corpus)))
    assert [naming.title for naming in levels.subgroups.values()] == ["Viêm dạ dày", "Sỏi thận", "Đau mắt đỏ"]
    assert levels.groups[1].title == "Bóng đá"
    assert "Sỏi thận" not in titles(CLINIC, parent="sỏi thận")


def test_some_groups_can_be_named_against_all(topics):
    assert titles(topics, only=[1, 0]) == ["Du lịch", "Bóng đá"]
    assert titles(CLINIC, only=[1]) == ["Sỏi thận"]


def test_the_thesaurus_does_not_override_what_the_documents_say():
    battery = ["Pin yếu quá", "pin tụt nhanh, sạc lâu", "Mới dùng mà pin đã chai", "Pin không trụ nổi một ngày"]
    assert titles([battery, *SURVEY[:3]])[0] == "Pin"


def test_proper_names_keep_their_capitals():
    visas = ["Xin visa đi Hàn Quốc", "Hàn Quốc cấp visa nhanh", "Du khách sang Hàn Quốc tăng", "Bay thẳng tới hàn quốc"]
    assert "Hàn Quốc" in name([visas, SURVEY[0]])[0].terms


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("tien_xang-{}", "Tiền xăng"),
        ("TienGao-{}", "Tiền gạo"),
        ("Tiền xăng/{}", "Tiền xăng"),
        ("Tuần 3/TienGao/{}", "Tiền gạo"),
    ],
)
def test_the_names_of_files_and_folders_count(path, title):
    texts = ["Tiền gạo và tiền xăng của tháng này.", "Đã thu tiền xăng và tiền gạo.", "Còn nợ tiền gạo, tiền xăng."]
    files = [Document(f"{path.format(number)}.txt", text) for number, text in enumerate(texts)]
    assert titles([files, SURVEY[0]])[0].startswith(title)


@pytest.mark.parametrize(("folder", "is_title"), [("Sổ quỹ", True), ("raw html", False), ("Tuần 3", False)])
def test_a_folder_that_no_document_names_is_a_title_only_in_real_words(folder, is_title):
    files = [
        Document(f"{folder}/{number}.txt", text) for number, text in enumerate(remarks("thìa", "dao", "kéo", "xô"))
    ]
    assert (folder.lower() in map(str.lower, name([files, SURVEY[0]])[0].terms)) == is_title


def test_the_words_of_files_names_can_be_the_title_although_no_document_says_them():
    texts = [f"Có {thing} này." for thing in ("thìa", "dao", "kéo", "xô")]
    assert first_title([Document(f"Kiểm kê {number}.txt", text) for number, text in enumerate(texts)]) == "Kiểm kê"


def test_a_title_does_not_end_on_the_label_of_a_number():
    assert first_title([f"{one[:-1]} khóa {n}." for n, one in enumerate(about("cao học", 5), 21)]) == "Cao học"


def test_a_folders_initials_vouch_for_their_phrase():
    texts = [f"{one} {other}" for one, other in zip(about("mạng máy tính", 4), about("xe cứu thương", 4), strict=True)]
    for folder, title in ("MMT", "Mạng máy tính"), ("XCT", "Xe cứu thương"):
        assert first_title([Document(f"{folder}/{number}.txt", text) for number, text in enumerate(texts)]) == title


def test_a_mixture_of_papers_goes_by_their_kinds():
    things = "thủy lợi", "điện ảnh", "hàng không", "thuế", "bóng đá", "thuốc", "rừng", "sách"
    headings = [f"{kind} về {thing}" for kind, thing in zip(["Thông tư", "Nghị định"] * 4, things, strict=True)]
    assert sorted(phrases(first_title([Document("", f"{one}.", one) for one in headings]))) == ["nghị định", "thông tư"]


def test_a_title_that_fits_only_a_part_says_so():
    strays = [f"Có {thing} này." for thing in ("mây", "sỏi", "mực", "cát", "rơm", "tre", "xô", "búa", "kìm")]
    assert first_title(about("xô nhựa", 3) + strays) == "Xô nhựa và chủ đề khác"


@pytest.mark.parametrize("scrap", ["nh ng", "B22DCVT214", "r3 b31", "ch6ng"])
def test_broken_letters_and_codes_are_no_title(scrap):
    assert first_title([f"{one} {scrap}." for one in about("xe cứu thương", 5)]) == "Xe cứu thương"


def test_papers_go_by_their_kind_and_not_by_their_letterhead():
    found = [phrases(title)[0] for title in titles(OFFICE)]
    assert found[:4] == ["đơn xin nghỉ phép", "bổ nhiệm cán bộ", "hợp đồng thuê nhà", "biên bản nghiệm thu"]
    assert "chữa cháy" in found[4]
    assert found[5] == "giấy mời"


@pytest.mark.parametrize(
    ("ending", "unwanted"),
    [
        ("\nNguyễn Thanh Tùng", "tung"),
        ("\nTheo Minh Khuê (Báo Sông Lam)", "song lam"),
        ("\nBản quyền thuộc tòa soạn Sông Lam, cấm sao chép dưới mọi hình thức nếu chưa được chấp thuận.", "song lam"),
        ("\nChánh Văn phòng và thủ trưởng các đơn vị chịu trách nhiệm thi hành quyết định này.", "thu truong"),
    ],
)
def test_what_closes_every_document_of_a_group_does_not_name_it(topics, ending, unwanted):
    for at in (0, 3, 5):
        groups = [[text.rstrip() + ending * (at == own) for text in topic] for own, topic in enumerate(topics)]
        assert unwanted not in shown(name(groups)[at])


def test_short_answers():
    expected = ["giao hàng", "phục vụ", "giá", "wifi", "giảng viên", "nhà vệ sinh"]
    for title, phrase in zip(titles(SURVEY), expected, strict=False):
        assert phrase in title.lower()


def test_english_titles_hold_no_stop_word():
    found = titles(ENGLISH)
    assert [phrases(found[0])[0], phrases(found[2])[0]] == ["interest rates", "machine learning"]
    for title in (
        text for naming in name(ENGLISH) + name([g[:1] for g in ENGLISH]) for text in (naming.title, *naming.terms)
    ):
        assert word_set("stopwords-en").isdisjoint(title.lower().replace(",", "").split())


def test_text_without_accents(topics):
    found = titles([list(map(fold, topic)) for topic in topics])
    assert [phrases(title)[0] for title in found[1:3]] == ["du lịch", "giao thông đường bộ"]
    assert not any(map(str.isascii, found))


def test_a_word_is_a_stop_word_only_in_its_own_language_and_case():
    coal = ["Giá than tăng.", "Mỏ hết than rồi.", "Tàu chở than cập bến."]
    machines = ["Dùng AI để dịch.", "Học về AI rất khó.", "Sợ AI lấy mất việc."]
    found = titles([coal, machines])
    assert "than" in found[0].lower()
    assert found[1].startswith("AI")


def test_the_writers_spelling_is_kept():
    for spelling in ("hóa học", "hoá học"):
        group = [f"Em thích {spelling}.", f"Đề {spelling} khó.", f"Điểm {spelling} cao."]
        assert titles([group, SURVEY[0]])[0].lower().startswith(spelling)


def test_stop_words_and_taken_titles_are_avoided(topics):
    assert "bong da" not in shown(name(topics, stop_words=["bóng đá"])[0])
    assert "đơn xin nghỉ phép" not in titles(OFFICE, stop_words=["nghỉ phép"])[0].lower()
    before = titles(topics)
    assert set(titles(topics, taken=[title.upper() for title in before])).isdisjoint(before)


@pytest.mark.parametrize("text", ["Giá vàng tăng mạnh", "và của là", "123 456", "x"])
def test_identical_groups_still_differ(text):
    found = titles([[text]] * 12)
    assert all(found)
    assert len(set(found)) == 12


def test_a_group_without_documents_and_the_background():
    corpus = gather(SURVEY[0] + SURVEY[3])
    labels = np.array([0] * 4 + [-1] + [2] * 4)
    found = [naming.title for naming in title_groups(corpus, labels, np.ones(9))]
    assert all(found)
    assert (found[0], found[2]) == ("Giao hàng", "Wifi")
    assert title_groups(corpus, np.full(9, -1), np.ones(9)) == []


def test_the_order_in_which_files_were_read_changes_nothing(topics):
    groups = topics + OFFICE + SURVEY + ENGLISH
    texts = [text for group in groups for text in group]
    labels = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    for seed in range(3):
        order = random.Random(seed).sample(range(len(texts)), len(texts))
        corpus = gather([texts[at] for at in order]).select(np.argsort(order))
        assert title_groups(Accents.fit(corpus).restore(corpus), labels, np.ones(len(texts))) == name(groups)


_PIECES = ["bóng đá", "QUYẾT ĐỊNH", "Đơn xin", "V/v", "và", "the", "Hà Nội", "12", ",", ".", "\n", "-", "a_b", "(", ":"]
_TEXTS = st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=25).map(
    lambda parts: " ".join([*parts, "a"])
)


@settings(max_examples=150)
@given(st.lists(st.lists(_TEXTS, min_size=1, max_size=4), min_size=1, max_size=5))
@example([["A_ a"]])
def test_any_groups_get_different_titles(groups):
    found = titles(groups)
    assert all(title and title == " ".join(title.split()) for title in found)
    assert all(len(title.split()) <= 8 for title in found)
    assert len(set(map(fold, found))) == len(groups)


def test_a_group_of_leftovers_is_not_named_after_one_of_them():
    things = [
        "bàn",
        "ghế",
        "tủ",
        "giường",
        "chiếu",
        "chăn",
        "gối",
        "màn",
        "nồi",
        "chảo",
        "bát",
        "đĩa",
        "thìa",
        "dao",
        "kéo",
        "búa",
        "kìm",
        "đinh",
        "chổi",
        "xô",
    ]
    assert titles([[f"Cái {thing} này." for thing in things], *SURVEY[:2]])[0] == "Chủ đề khác"


_FILES = st.builds(
    Document,
    st.sampled_from(["bao_cao.doc", "The Report (2).pdf", "7.txt", "Đơn xin.docx", "-.txt", "a\u2028b.txt", "3"]),
    _TEXTS,
    st.none() | _TEXTS,
)


@settings(max_examples=60)
@given(st.lists(st.tuples(_FILES, st.integers(-1, 2), st.integers(-1, 1)), min_size=1, max_size=12))
def test_any_two_levels_get_titles_that_differ_among_siblings(rows):
    documents, labels, parts = (np.array(column) for column in zip(*rows, strict=True))
    has_part = (labels >= 0) & (parts >= 0)
    keys, sublabels = np.unique(2 * labels[has_part] + parts[has_part]), np.full(len(rows), -1)
    sublabels[has_part] = np.searchsorted(keys, 2 * labels[has_part] + parts[has_part])
    levels = title_levels(gather(list(documents)), labels, sublabels, np.ones(len(rows)))
    assert (len(levels.groups), len(levels.subgroups)) == (labels.max() + 1, len(keys))
    found = [fold(naming.title) for naming in levels.groups]
    found += [(key // 2, fold(naming.title)) for key, naming in zip(keys, levels.subgroups.values(), strict=True)]
    assert len(set(found)) == len(found)
    assert all(naming.title for naming in [*levels.groups, *levels.subgroups.values()])


def test_a_title_does_not_open_with_the_verb_of_a_subject_line():
    headings = (f"Ban hành quy chuẩn kỹ thuật về {thing}" for thing in ("xi măng", "thép", "gạch", "kính"))
    papers = [Document("", f"{heading}.", heading) for heading in headings]
    assert titles([papers, *SURVEY[:2]])[0] == "Quy chuẩn kỹ thuật"


def test_a_second_phrase_names_other_members_and_adds_no_detail():
    towels = [f"khăn tắm cotton {make} màu xanh" for make in ("mollis", "poemy", "hanvico", "everon")]
    plates = [f"đĩa sứ {size} hoa lam" for size in ("tròn", "vuông", "sâu")]
    cups = [f"cốc thủy tinh {size} có quai" for size in ("cao", "thấp", "to")]
    found = titles([towels, plates + cups, SURVEY[0]])
    assert found[0] == "Khăn tắm cotton"
    assert sorted(phrase.split()[0] for phrase in phrases(found[1])) == ["cốc", "đĩa"]


def test_a_group_goes_by_its_subject_and_not_by_who_acts():
    duties = [
        "Ủy ban nhân dân lập phương án cho việc tái định cư.",
        "Khi cần tái định cư, Ủy ban nhân dân phải họp dân.",
        "Ủy ban nhân dân bố trí vốn để tái định cư.",
        "Hằng năm, Ủy ban nhân dân gửi báo cáo.",
    ]
    assert titles([duties, *SURVEY[:2]])[0] == "Tái định cư"


def two_levels(parts, **options):
    """Title a group that has these subgroups, beside one about something else."""
    corpus = gather([text for part in [*parts, SURVEY[0]] for text in part])
    leaves = np.repeat(np.arange(len(parts) + 1), list(map(len, [*parts, SURVEY[0]])))
    is_other = leaves == len(parts)
    return title_levels(corpus, is_other * 1, np.where(is_other, -1, leaves), np.ones(len(corpus)), **options)


def remarks(*things):
    return [f"Phòng thí nghiệm có {thing} này." for thing in things]


def about_one(thing):
    return [f"Phòng thí nghiệm {verb} {thing}." for verb in ("đã có", "vẫn còn", "chưa có", "rất cần", "sẽ có")]


def test_subgroups_that_cannot_be_named_become_one():
    parts = [
        about_one("kính hiển vi"),
        remarks("thìa", "dao", "kéo"),
        about_one("bình chữa cháy"),
        remarks("bát", "đĩa", "chổi", "xô"),
    ]
    levels = two_levels(parts, tentative=[0])
    assert levels.joined == {1: 3}
    found = [naming.title for naming in levels.subgroups.values()]
    assert found == ["Kính hiển vi", "Bình chữa cháy", "Phòng thí nghiệm nói chung"]
    assert not two_levels(parts).joined


def test_what_is_left_is_not_called_after_a_group_whose_title_does_not_fit_it():
    strays = [f"Có {thing} này." for thing in ("mây", "sỏi", "mực")]
    levels = two_levels([about_one("kính hiển vi"), about_one("bình chữa cháy"), strays], tentative=[0])
    assert (levels.groups[0].title, levels.subgroups[2].title) == ("Phòng thí nghiệm", "Nội dung khác")


def test_a_group_with_no_name_goes_by_its_main_parts():
    strays = [[f"Có {thing} này." for thing in things] for things in (("mây", "sỏi", "mực"), ("cát", "rơm", "tre"))]
    levels = two_levels([about("máy bơm nước", 6), about("xe cứu thương", 5), about("bình chữa cháy", 3), *strays])
    assert sorted(phrases(levels.groups[0].title)) == ["máy bơm nước", "xe cứu thương"]


def test_a_division_with_fewer_than_two_names_is_given_up():
    levels = two_levels([remarks("thìa", "dao", "kéo"), remarks("bát", "đĩa", "chổi")], tentative=[0])
    assert (levels.subgroups, levels.joined) == ({}, {1: 0})


def test_closing_clauses_go_by_what_they_say_and_not_by_an_official():
    officials = ["Chánh Văn phòng", "Cục trưởng", "Giám đốc Sở", "Thủ trưởng các đơn vị", "Thủ trưởng cơ quan"]
    papers = ["Thông tư", "Quyết định", "Nghị định", "Thông tư", "Quyết định"]
    clauses = [f"{who} chịu trách nhiệm thi hành {paper} này." for who, paper in zip(officials, papers, strict=True)]
    assert titles([clauses, *SURVEY[:2]])[0].lower().endswith("trách nhiệm thi hành")


def about(thing, count):
    return [f"{start} {thing}." for start in ("Đã có", "Vẫn còn", "Chưa có", "Rất cần", "Sẽ có", "Cũng cần")[:count]]


def first_title(texts):
    return titles([texts, *SURVEY[:2]])[0]


def test_an_abbreviation_counts_for_the_phrase_that_it_stands_for():
    texts = [
        "Đã nộp BHXH tháng ba.",
        "Xin chốt BHXH.",
        "Ai còn nợ BHXH?",
        "Hỏi về bảo hiểm xã hội.",
        "Sổ bảo hiểm xã hội bị mất.",
        "Về BHXH, xin chờ.",
    ]
    assert first_title(texts) == "Bảo hiểm xã hội"
    assert first_title([text.replace("BHXH", "KPCĐ") for text in [*texts[:3], texts[-1]]]) == "KPCĐ"


def test_a_term_of_the_thesaurus_is_whole_even_if_it_starts_like_a_body():
    assert first_title(about("cơ sở dữ liệu", 5) + about("dữ liệu", 2)) == "Cơ sở dữ liệu"


def test_a_title_does_not_stop_at_the_dash_of_a_pair():
    places = "Xã đã bàn về {}.", "Tin mới về {}.", "Cuộc họp về {} đã xong.", "Ai sẽ lo về {}?"
    assert first_title([place.format("văn hóa - xã hội") for place in places]) == "Văn hóa - xã hội"


def test_a_word_for_a_whole_class_of_things_is_a_last_resort():
    assert first_title([f"máy {job}" for job in ("khoan", "cắt", "mài", "hàn")]) == "Máy"
    faults = [f"Máy đã {fault}." for fault in ("cũ", "hỏng", "rơi", "mất")]
    assert first_title(about("máy. Cần bàn phím", 4) + faults) != "Máy"


def test_what_only_one_member_says_gives_way_to_what_both_say():
    heading = "Phiếu khảo sát nhu cầu"
    survey = Document("", f"{heading}. Đã có {heading.lower()}. Cần {heading.lower()} cho xe đạp.", heading)
    assert first_title([survey, Document("", "Đã sửa xe đạp.")]) == "Xe đạp"


def test_a_mixture_in_english_goes_by_its_language_and_a_topic_by_itself():
    assert titles([[topic[0] for topic in ENGLISH], *SURVEY[:3]])[0] == "Tài liệu tiếng Anh"
    assert titles([ENGLISH[0], *SURVEY[:3]])[0] == "Interest rates"
    assert "Tài liệu tiếng Anh" not in titles([[topic[0] for topic in ENGLISH], ENGLISH[1][1:]])


@pytest.mark.parametrize(
    "wording",
    [
        "Hướng dẫn Luật {}",
        "Quy định chi tiết về lĩnh vực {}",
        "Về {} thuộc thẩm quyền giải quyết của Sở Xây dựng",
        "Quản lý nhà nước đối với {}",
        "Về {}, do Kho bạc Nhà nước ban hành",
    ],
)
def test_the_formulas_and_bodies_of_a_subject_line_are_not_its_subject(wording):
    bodies = ["Kho bạc Nhà nước đã họp.", "Đã gửi Kho bạc Nhà nước.", "Có từ hôm nay.", "Xem ở dưới."]
    subjects = "Cấp thoát nước", "Chiếu sáng đô thị"
    records = [Record(issuer="Kho bạc Nhà nước Việt Nam", subject=wording.format(one.lower())) for one in subjects]
    papers = [[Document("", f"{record.subject}.\n{body}", record=record) for body in bodies] for record in records]
    assert titles([*papers, *SURVEY[:2]])[:2] == list(subjects)


def test_papers_do_not_go_by_their_issuers_place():
    record = Record(issuer="Sở Y tế tỉnh Hà Nam")
    texts = [f"{one} Cả tỉnh Hà Nam đã biết." for one in about("xe cứu thương", 4) + about("hai", 2)]
    assert first_title([Document("", text, record=record) for text in texts]) == "Xe cứu thương"


@pytest.mark.parametrize(
    "term",
    [
        "bảo hiểm xã hội bắt buộc",
        "thuế tiêu thụ đặc biệt",
        "thi hành án dân sự",
        "người nước ngoài tại Việt Nam",
        "người có công với cách mạng",
        "nhà ở xã hội",
    ],
)
def test_a_title_is_not_cut_out_of_a_longer_term(term):
    title = first_title(about(term, 6)).lower()
    assert term.lower().startswith(title)
    assert len(title.split()) >= min(len(term.split()), 3)
    assert title != "thuế tiêu thụ"


@pytest.mark.parametrize("kind", ["Thông tư hướng dẫn", "Dự thảo", "Dự thảo Luật", "Báo cáo kết quả"])
def test_a_kind_of_paper_without_its_subject_is_no_title(kind):
    subjects = ["thủy lợi", "thủy lợi", "thủy lợi", "điện ảnh", "hàng không"]
    papers = [Document("", f"{kind} về {subject}.\nXem ở dưới.", f"{kind} về {subject}") for subject in subjects]
    naming = name([papers, *SURVEY[:2]])[0]
    assert "thủy lợi" in naming.title.lower()
    assert kind.lower() not in map(str.lower, naming.alternatives)


def test_one_word_of_a_subject_does_not_bring_in_the_subjects_name():
    assert first_title(about("mật khẩu", 6)) == "Mật khẩu"
    assert "nghèo" not in first_title([f"{start} ủng hộ shop." for start in ("Sẽ", "Luôn", "Vẫn", "Cứ")])


def test_a_name_that_the_members_do_not_use_is_true_of_most_of_them(topics):
    unnamed = [text.lower().replace("bóng đá", "môn này") for text in topics[0]]
    assert titles([unnamed, topics[1]])[0] == "Bóng đá"
    assert "bóng đá" not in titles([unnamed[:3] + topics[3][:4] + topics[4][:4] + topics[5][:4], topics[1]])[0].lower()


def test_the_motto_names_neither_a_collection_nor_a_group():
    corpus = gather([f"{text} {MOTTO}" for text in about("xe cứu thương", 2) + about("máy bơm nước", 2)])
    levels = title_levels(corpus, np.arange(4) // 2, np.full(4, -1), np.ones(4))
    assert "cong hoa" not in fold(" ".join([levels.name, *map(shown, levels.groups)]))
