"""Small model-written collections with known groups."""

import numpy as np

from docmining.titles.groups import title_groups
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import gather

MOTTO = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc\n"
CLOSING = (
    "\nChánh Văn phòng và thủ trưởng các đơn vị liên quan chịu trách nhiệm thi hành văn bản này kể từ ngày ký."
    "\nNơi nhận:\n- Như trên;\n- Lưu: VT.\nKT. GIÁM ĐỐC\nPHÓ GIÁM ĐỐC\nNguyễn Văn An"
)


def name(groups, **options):
    """Title groups that are given as lists of texts."""
    corpus = gather([text for group in groups for text in group])
    corpus = Accents.fit(corpus).restore(corpus)
    labels = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    return title_groups(corpus, labels, np.ones(len(labels)), **options)


def titles(groups, **options):
    return [naming.title for naming in name(groups, **options)]


def _lines(text):
    return [[line.strip() for line in group.strip().split("\n")] for group in text.split("\n\n")]


def _papers(*papers):
    return [f"{MOTTO}{heading}\n{body}{CLOSING}" for heading, body in (paper.split("|") for paper in papers)]


OFFICE = [
    _papers(
        "ĐƠN XIN NGHỈ PHÉP|Kính gửi: Ban Giám đốc\nTôi xin được nghỉ ba ngày để về quê chăm mẹ ốm.",
        "ĐƠN XIN NGHỈ PHÉP|Kính gửi: Phòng Nhân sự\nTôi viết đơn này xin nghỉ phép năm, công việc đã bàn giao.",
        "Đơn xin nghỉ phép|Kính gửi: Trưởng phòng\nVì gia đình có việc cưới, tôi xin nghỉ từ thứ hai đến thứ tư.",
        "ĐƠN XIN NGHỈ PHÉP NĂM|Kính gửi: Ban Giám đốc\nTôi còn năm ngày phép và xin dùng vào tuần tới.",
    ),
    _papers(
        "QUYẾT ĐỊNH\nVề việc bổ nhiệm Trưởng phòng Kế hoạch|Điều 1. Bổ nhiệm ông Lê Văn Bình giữ chức trưởng phòng.",
        "QUYẾT ĐỊNH\nVề việc bổ nhiệm cán bộ|Điều 1. Bổ nhiệm bà Trần Thị Cúc, hưởng phụ cấp chức vụ theo quy định.",
        "QUYẾT ĐỊNH\nVề việc bổ nhiệm lại Hiệu trưởng|Điều 1. Bổ nhiệm lại ông Phạm Dũng, thời hạn năm năm.",
        "QUYẾT ĐỊNH\nVề việc điều động và bổ nhiệm cán bộ|Điều 1. Điều động ông Vũ Hải về giữ chức phó trưởng ban.",
    ),
    _papers(
        "HỢP ĐỒNG THUÊ NHÀ|Bên A cho bên B thuê căn nhà hai tầng. Tiền thuê trả hằng tháng, đặt cọc một tháng.",
        "HỢP ĐỒNG THUÊ NHÀ Ở|Bên thuê trả tiền điện nước. Bên cho thuê sửa chữa hư hỏng lớn của căn nhà.",
        "HỢP ĐỒNG THUÊ NHÀ|Thời hạn thuê là hai năm. Bên B không được cho thuê lại và phải đặt cọc trước.",
    ),
    _papers(
        "BIÊN BẢN NGHIỆM THU|Hôm nay, các bên kiểm tra khối lượng thi công phần móng và đồng ý nghiệm thu.",
        "BIÊN BẢN NGHIỆM THU CÔNG TRÌNH|Chủ đầu tư và nhà thầu xác nhận công trình đúng thiết kế được duyệt.",
        "BIÊN BẢN NGHIỆM THU VÀ BÀN GIAO|Nhà thầu đã lắp xong thiết bị, chạy thử đạt yêu cầu kỹ thuật.",
    ),
    _papers(
        "KẾ HOẠCH\nPhòng cháy, chữa cháy năm 2024|Các đơn vị kiểm tra bình chữa cháy và lối thoát nạn mỗi quý.",
        "V/v tăng cường phòng cháy chữa cháy mùa khô|Đề nghị các xã rà soát nguy cơ cháy ở chợ và nhà trọ.",
        "BÁO CÁO\nKết quả diễn tập phòng cháy chữa cháy|Đội chữa cháy cơ sở đã dập tắt đám cháy giả định.",
    ),
    _papers(
        "GIẤY MỜI|Ủy ban trân trọng kính mời ông bà tới dự họp lúc tám giờ tại hội trường tầng hai.",
        "GIẤY MỜI\nDự lễ khai giảng|Nhà trường trân trọng kính mời quý đại biểu tới dự vào sáng thứ ba.",
        "GIẤY MỜI HỌP|Kính mời các đồng chí dự cuộc họp giao ban tháng tại phòng họp số một.",
    ),
]

SURVEY = _lines("""
    Giao hàng quá chậm
    giao hàng trễ 3 ngày
    Đợi cả tuần mới nhận được hàng
    shipper giao hàng chậm, không gọi trước
    Giao chậm quá shop ơi

    Nhân viên rất nhiệt tình
    nhân viên tư vấn dễ thương
    Thái độ nhân viên không tốt
    Bạn thu ngân hơi khó chịu
    nhân viên phục vụ chu đáo

    Giá hơi cao
    giá cả hợp lý
    Đắt hơn chỗ khác
    Mong giảm giá nhiều hơn
    giá rẻ, nhiều khuyến mãi

    Wifi yếu quá
    wifi ký túc xá hay bị rớt
    Mạng wifi chập chờn
    Không vào được wifi ở thư viện

    Thầy giảng bài dễ hiểu
    Giảng viên nhiệt tình, giảng dễ hiểu
    cô dạy hơi nhanh
    Giảng viên nên cho thêm bài tập
    giảng viên hay đi trễ

    Nhà vệ sinh bẩn
    nhà vệ sinh tầng 3 hay hết nước
    Cần dọn nhà vệ sinh thường xuyên hơn

    Không
    không có ý kiến
    Không có ý kiến gì thêm
    ko""")

CLINIC = _lines("""
    Triệu chứng của viêm dạ dày là ợ chua và đầy bụng.
    Ăn cay nhiều dễ bị viêm dạ dày, với triệu chứng buồn nôn.
    Viêm dạ dày có triệu chứng rõ nhất vào lúc đói.
    Khi có triệu chứng kéo dài, nên nội soi để tìm viêm dạ dày.

    Triệu chứng của sỏi thận là đau lưng từng cơn.
    Uống ít nước dễ bị sỏi thận, với triệu chứng tiểu buốt.
    Sỏi thận lúc còn nhỏ thường không có triệu chứng.
    Khi có triệu chứng nặng, sỏi thận phải được tán.

    Triệu chứng của đau mắt đỏ là ngứa và cộm.
    Dùng chung khăn dễ bị đau mắt đỏ, với triệu chứng sưng mí.
    Đau mắt đỏ có triệu chứng trong khoảng một tuần.
    Khi có triệu chứng, trẻ bị đau mắt đỏ nên nghỉ học.""")

ENGLISH = _lines("""
    The central bank raised interest rates again, and said that inflation would not fall before the summer.
    Higher interest rates have made mortgages dearer, but the bank says that inflation is still too high.
    Savers are among the few who gain when interest rates rise, although banks are slow to pass them on.

    The football club has signed a new striker, who scored twice in the first match of the season.
    It was the worst match of the season for the club, and the coach said so to the football press.
    Their goalkeeper saved a penalty, so the club stays at the top of the football league.

    Machine learning models need a lot of training data, and most of it has to be labelled.
    A neural network is one of many machine learning methods that can be trained on images.
    We show that machine learning can find such faults when there is enough training data.""")
