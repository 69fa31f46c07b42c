"""Bytes to clean text."""

import re
from contextlib import suppress

_REPLACEMENTS = (
    dict.fromkeys([*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0)], " ")
    | dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), "\n")
    | dict.fromkeys([*range(0xD800, 0xE000), *map(ord, "\xad\u200b\ufeff\ufffe\uffff")], "")
)
_MOST_UNDECODABLE = 0.1
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_UNWANTED = re.compile(f"[{''.join(map(chr, _REPLACEMENTS))}]")


def decode(data: bytes, declared: str | None = None) -> str:
    """Text in the encoding that it declares or, without a true declaration, in the one that it was saved in."""
    import chardet

    with suppress(LookupError, ValueError):
        return data.decode(declared or "")
    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.DOS
    detected = chardet.detect(data, encoding_era=in_use, prefer_superset=True, max_bytes=len(data) + 1)
    return data.decode(detected["encoding"] or "utf-8", "replace").removeprefix("\ufeff")


def text_of(file: bytes) -> str:
    """Decodes a file that ought to be text, so that a corrupt one does not fill the index with noise."""
    text = decode(file)
    if text.count("\ufffd") > _MOST_UNDECODABLE * len(text):
        raise ValueError("it holds binary data, not text")
    return text


def clean(text: str) -> str:
    """Without control characters and lone surrogates, and with `\\n` for every kind of line end."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if text.isascii():  # translate is several times faster than the search on ASCII, and slower on the rest
        return text.translate(_REPLACEMENTS)
    return _UNWANTED.sub(lambda found: _REPLACEMENTS[ord(found[0])], text)


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else clean(text)).split())
