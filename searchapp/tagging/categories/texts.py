"""The part of a document that categories are judged by."""

from xxhash import xxh3_128_hexdigest

from searchapp.records import TITLE_BREAK, Text

MOST_CHARACTERS = 20_000


def opening(text: Text) -> str:
    return text.content[:MOST_CHARACTERS]


def title_of(text: Text) -> str:
    title, found, _ = opening(text).partition(TITLE_BREAK)
    return title if found else ""


def as_text(id: str, content: str, language: str) -> Text:
    """A text on its own, cut to its opening. Its digest is that of the opening, so it is the same in any index."""
    content = content[:MOST_CHARACTERS]
    return Text(-1, id, xxh3_128_hexdigest(content.strip().encode()), language, content)


def detached(text: Text) -> Text:
    return as_text(text.id, text.content, text.language)
