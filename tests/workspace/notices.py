"""Model-written official papers."""

from reading import printed

MOTTO = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM", "Độc lập - Tự do - Hạnh phúc"


def notice(number, day, subject, body="", issuer="ỦY BAN NHÂN DÂN XÃ TÂN LẬP", year=2024):
    """An empty number or day is left blank, as if it were to be written by pen."""
    head = [issuer, *MOTTO, f"Số: {number or '    /TB-UBND'}", f"Tân Lập, ngày {day or '   '} tháng 3 năm {year}"]
    return "\n".join([*head, "THÔNG BÁO", f"Về việc {subject}", body or f"Xã báo tin về {subject} để mọi người biết."])


def as_pdf(*texts):
    """A page for each."""
    return printed.pdf(*(printed.placed(text.split("\n"), y=60) for text in texts))
