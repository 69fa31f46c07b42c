"""CSV and TSV inside a folder: one document."""

from searchapp.content.draft import Draft
from searchapp.content.tables import delimited_rows
from searchapp.content.text import text_of


def read(data: bytes, draft: Draft) -> None:
    for row in delimited_rows(text_of(data)):
        draft.row(row.cells)
