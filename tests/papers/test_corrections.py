import pytest

from docmining.errors import UsageError
from docmining.papers.corrections import corrected
from docmining.values.records import Record

RECORD = Record("Quyết định", None, "2023-04-03", 2023)


@pytest.mark.parametrize("typed", ["5/3/2024", "05-03-2024", "5.3.2024", "2024-03-05", " ngày 5 tháng 3 năm 2024"])
def test_a_date_is_read_day_first_and_the_year_follows(typed):
    assert corrected(RECORD, {"date": typed, "year": "2023"}) == Record("Quyết định", None, "2024-03-05", 2024)


def test_values_are_tidied_and_an_empty_one_empties_its_field():
    typed = {"kind": "TỜ TRÌNH", "number": "Số: 12 / TTr - SYT", "date": " ", "subject": "Về\n việc", "pages": 3}
    assert corrected(RECORD, typed) == Record("Tờ trình", "12/TTr-SYT", None, 2023, None, "Về việc", 3)


@pytest.mark.parametrize(
    ("field", "value"),
    [("date", "30/2/2024"), ("date", "5/3/224"), ("year", "2020"), ("year", "24"), ("pages", "0"), ("signer", "An")],
)
def test_a_value_that_cannot_be_right_is_refused_by_its_field(field, value):
    with pytest.raises(UsageError) as caught:
        corrected(RECORD, {field: value})
    assert caught.value.message.params["field"] == field


@pytest.mark.parametrize("typed", ["5/3/24", "050324", "05032024", "5/3"])
def test_a_date_may_be_typed_short(typed):
    assert corrected(Record(year=2024), {"date": typed}).date == "2024-03-05"


def test_a_year_typed_as_the_date_is_the_year_alone():
    record = corrected(RECORD, {"date": "1998"})
    assert (record.date, record.year) == (None, 1998)
