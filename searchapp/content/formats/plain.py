"""Plain text."""

from searchapp.content.draft import Draft
from searchapp.content.text import decode


def read(data: bytes, draft: Draft) -> None:
    draft.paragraph(decode(data))
