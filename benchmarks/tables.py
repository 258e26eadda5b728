"""Time reading a table of comments, and writing each report on it.

usage: tables.py [ROWS]
"""

import datetime
import io
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import xlsxwriter

import docmining
from docmining import reports


def write_table(path: Path, count: int) -> None:
    samples = (sample.read_text("utf-8") for sample in (files("docmining.corpora") / "samples").iterdir())
    sentences = [sentence for text in samples for sentence in text.replace("\n", " ").split(". ")]
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet, money = book.add_worksheet(), book.add_format({"num_format": "#,##0"})
        sheet.write_row(0, 0, ["STT", "Góp ý", "Số sao", "Ngày", "Chi nhánh", "Tiền"])
        for row in range(1, count + 1):
            text = f"{sentences[row % len(sentences)]}. {sentences[row // len(sentences) % len(sentences)]}"
            sheet.write_row(row, 0, [row, text, row % 5 + 1, datetime.date(2024, row % 12 + 1, 1), f"CN {row % 7}"])
            sheet.write(row, 5, 1000 * row, money)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "table.xlsx"), int(sys.argv[1]) if len(sys.argv) > 1 else 30_000)
        start = time.perf_counter()
        documents = list(docmining.read(path))
        print(f"read {len(documents):,} rows: {time.perf_counter() - start:.2f} s")
        result = docmining.cluster(documents).grouping
        for suffix in reports.MEDIA_TYPES:
            start = time.perf_counter()
            reports.render(result, suffix, io.BytesIO())
            print(f"{suffix}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
