"""Markdown."""

from markdown_it import MarkdownIt

from searchapp.content.draft import Draft
from searchapp.content.formats import html
from searchapp.content.text import decode


def read(data: bytes, draft: Draft) -> None:
    html.write(MarkdownIt().render(decode(data)), draft)
