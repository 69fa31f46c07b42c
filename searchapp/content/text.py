"""Bytes to clean text."""

import re
from contextlib import suppress

_REPLACEMENTS = (
    dict.fromkeys([*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0)], " ")
    | dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), "\n")
    | dict.fromkeys([*range(0xD800, 0xE000), *map(ord, "\xad\u200b\ufeff\ufffe\uffff")], "")
)
_UNWANTED = re.compile(f"[{''.join(map(chr, _REPLACEMENTS))}]")


def decode(data: bytes, declared: str | None = None) -> str:
    """Text in the encoding that it declares or, without a true declaration, in the one that it was saved in."""
    import chardet

    with suppress(LookupError, ValueError):
        return data.decode(declared or "")
    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.DOS
    detected = chardet.detect(data, encoding_era=in_use, prefer_superset=True, max_bytes=len(data) + 1)
    return data.decode(detected["encoding"] or "utf-8", "replace").removeprefix("\ufeff")


def clean(text: str) -> str:
    """Without control characters and lone surrogates, and with `\\n` for every kind of line end."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.isascii():  # translate is several times faster than the search on ASCII, and slower on the rest
        return text.translate(_REPLACEMENTS)
    return _UNWANTED.sub(lambda found: _REPLACEMENTS[ord(found[0])], text)


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else clean(text)).split())
