"""Plain text."""

from searchapp.content.draft import Draft
from searchapp.content.text import decode

_MOST_UNDECODABLE = 0.1


def read(data: bytes, draft: Draft) -> None:
    draft.paragraphs(text_of(data))


def text_of(data: bytes) -> str:
    text = decode(data)
    if text.count("\ufffd") > _MOST_UNDECODABLE * len(text):
        raise ValueError("it holds binary data, not text")
    return text
