"""Bytes to clean text."""

import re

import charset_normalizer

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")


def decode(data: bytes) -> str:
    """Text in whatever encoding it was saved; empty if the bytes are no text."""
    return str(charset_normalizer.from_bytes(data).best() or "")


def clean(text: str) -> str:
    """Without control characters and lone surrogates, and with `\\n` for every kind of line end."""
    return _INVISIBLE.sub("", _LINE_END.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
