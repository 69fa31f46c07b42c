"""The parts of a message that are not about its subject."""

import re

_SIGN_OF_MAIL = re.compile(r"\n[> ]*(?:From|De|Von) ?: ")
_HEADER_BLOCK = re.compile(r"(?m)(?:^[>| ]*[A-Z][\w.-]{1,30} ?: .*\n(?:[ \t]+\S.*\n)?){2,}")
_HEADER = re.compile(r"(?m)^[>| ]*([A-Z][\w.-]{1,30}) ?: .*(?:\n[ \t]+\S.*)?")
_TELLING_HEADERS = frozenset({"from", "to", "cc", "subject", "summary", "keywords", "de", "objet", "von", "betreff"})
_RULE = re.compile(r"(?m)^[ \t]*(?:--+|[-=_*~+#/\\|<>^.: ]{20,})[ \t]*$")
_SIGNATURE_LINES = 10
_SIGNATURE_CHARACTERS = 900
_QUOTED = re.compile(r"(?m)^[ ]{0,3}(?:\w{0,4}>|[:|#}]|(?:R[Ee]|Subject|From|To|Cc): ).*")
_ENCODED = re.compile(r"\n(?:M[ -`]{60}|[\w+/]{60,80})(?=\n)")


def without_furniture(text: str) -> str:
    """Without a message's routing headers, encoded files and signature. They are blanked, so that offsets hold."""
    if not _SIGN_OF_MAIL.search(text):
        return text
    text = _HEADER_BLOCK.sub(_without_routing, _ENCODED.sub(_blank, text))
    for rule in _RULE.finditer(text, max(0, len(text) - _SIGNATURE_CHARACTERS)):
        rest = text[rule.end() :]
        if sum(bool(line.strip()) for line in rest.splitlines()) <= _SIGNATURE_LINES:
            # A mail file's sender and recipients are listed last.
            lines = (line if _is_telling(_HEADER.match(line)) else "\n" * len(line) for line in rest.split("\n"))
            return text[: rule.end()] + "\n".join(lines) if "Subject: " not in rest else text
    return text


def quotations(text: str) -> list[tuple[int, int]]:
    """The offsets of the lines that a thread repeats: its subject, its people and whatever a reply quotes."""
    return [line.span() for line in _QUOTED.finditer(text)] if _SIGN_OF_MAIL.search(text) else []


def _without_routing(block: re.Match[str]) -> str:
    if not _SIGN_OF_MAIL.search("\n" + block[0]):
        return block[0]
    return _HEADER.sub(lambda header: header[0] if _is_telling(header) else _blank(header), block[0])


def _is_telling(header: re.Match[str] | None) -> bool:
    return header is not None and header[1].lower() in _TELLING_HEADERS


def _blank(match: re.Match[str]) -> str:
    return "\n" * len(match[0])
