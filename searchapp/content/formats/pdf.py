"""PDF."""

import pypdfium2

from searchapp.content.draft import Draft


def read(data: bytes, draft: Draft) -> None:
    for number, page in enumerate(pypdfium2.PdfDocument(data), 1):
        draft.page(number)
        draft.paragraph(page.get_textpage().get_text_range())
