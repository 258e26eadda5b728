from docmining.values.documents import Document
from docmining.values.records import Record
from docmining.workspace.queries.facets import Facets

RECORDS = [
    Record("Quyết định", "10/QĐ", "2024-03-05", 2024),
    Record("Quyết định", "9/QĐ", None, 2023),
    Record("Thông báo", None, "2024-01-31", 2024),
    Record(),
]
FACETS = Facets({id: Document(str(id), "", record=one) for id, one in enumerate(RECORDS)}, ["kind", "year"], True, [])


def test_a_column_is_counted_under_the_other_filters_but_not_its_own():
    wanted = {"year": "2024"}
    assert FACETS.narrow(range(4), wanted) == [0, 2]
    assert FACETS.counts(range(4), wanted) == {
        "kind": {"Quyết định": 1, "Thông báo": 1},
        "year": {"2023": 1, "2024": 2, "": 1},
    }
    assert FACETS.narrow(range(4), {"kind": ""}) == [3]


def test_numbers_sort_by_value_a_year_stands_in_for_a_date_and_blanks_come_last():
    assert FACETS.sorted(range(4), "number") == [1, 0, 2, 3]
    assert FACETS.sorted(range(4), "date") == [1, 2, 0, 3]
