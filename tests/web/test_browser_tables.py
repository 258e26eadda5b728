"""Tables that come again, and those that were read as one document."""

import pytest
from playwright.sync_api import expect
from web.browsing import follow, press
from workspace.test_tables_again import as_csv, customers


@pytest.fixture
def table(server):
    return server.run("/collections", {"góp ý.csv": as_csv(customers(0, 20)).encode()})


@pytest.mark.parametrize(
    ("answer", "size"), [("Replace the earlier table", 24), ("Add its rows", 44), ("Discard these documents", 20)]
)
def test_a_table_that_comes_again_is_asked_about(visit, table, tmp_path, answer, size):
    (tmp_path / "góp ý.csv").write_text(as_csv(customers(0, 24)), "utf-8", newline="")
    page = visit(f"{table}/add")
    page.get_by_label("Choose files").set_input_files(tmp_path / "góp ý.csv")
    press(page, "Add to the collection")
    expect(page.locator(".offer")).to_contain_text("Of its 24 rows, 20 are in that table too.")
    press(page, answer)
    expect(page.locator("#content :is(.offer, .job)")).to_have_count(0)
    expect(page.locator(".heading")).to_contain_text(f"{size} comments")


def test_a_program_answers_in_a_field(server, table):
    grown = {"góp ý.csv": as_csv(customers(0, 24)).encode()}
    assert server.post(f"{table}/documents", grown, earlier_table="merge").status_code == 400
    server.post(f"{table}/documents", grown)
    [job] = server.wait(table)
    assert job["code"] == "table_again"
    server.run(f"{table}/jobs/{job['id']}/retry", earlier_table="replace")
    server.run(f"{table}/documents", {"góp ý.csv": as_csv(customers(24, 30)).encode()}, earlier_table="add")
    assert [one["name"] for one in server.get(f"{table}/tables")["tables"]] == ["góp ý.csv", "góp ý (2).csv"]
    assert server.get(table)["documents"] == 30


def test_a_sheet_in_a_folder_offers_its_rows_and_a_skipped_file_can_be_dismissed(visit, server):
    files = {"Hồ sơ/góp ý.csv": as_csv(customers(0, 20)).encode(), "Hồ sơ/a.txt": b"", "Hồ sơ/b.txt": b""}
    page = visit(server.run("/collections", files))
    expect(page.locator(".heading")).to_contain_text("1 table read as one document")
    press(page, "Read its rows")
    expect(page.locator(".heading")).to_contain_text("20 comments")
    follow(page, "2 skipped")
    page.get_by_role("button", name="Take off the list").first.click()
    expect(page.locator(".skipped strong")).to_have_text(["b.txt"])
