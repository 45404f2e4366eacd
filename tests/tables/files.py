"""Tables in memory, as files."""

from io import BytesIO

import openpyxl

import workbench as wb
from workbench.core.files import named_bytes


def workbook(**sheets):
    book, content = openpyxl.Workbook(write_only=True), BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def load(content, name="cases.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return wb.load_table(named_bytes(name, content), **options)


def report(table):
    return "\n".join(wb.reading_report(table).lines(100))
