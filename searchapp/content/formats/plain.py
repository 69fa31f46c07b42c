"""Plain text."""

from searchapp.content.draft import Draft
from searchapp.content.text import text_of


def read(data: bytes, draft: Draft) -> None:
    draft.paragraphs(text_of(data))
