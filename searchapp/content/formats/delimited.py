"""CSV and TSV inside a folder: one document."""

from searchapp.content.draft import Draft
from searchapp.content.formats.plain import text_of
from searchapp.content.tables import delimited_rows


def read(data: bytes, draft: Draft) -> None:
    for row in delimited_rows(text_of(data)):
        draft.row(row.cells)
