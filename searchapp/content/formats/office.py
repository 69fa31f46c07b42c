"""Word, PowerPoint and Excel, old and new."""

import office_oxide

from searchapp.content.draft import Draft


def read(data: bytes, draft: Draft) -> None:
    draft.paragraph(office_oxide.Document.from_bytes(data, "docx" if data.startswith(b"PK") else "doc").plain_text())
