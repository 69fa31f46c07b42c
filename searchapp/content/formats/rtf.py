"""Rich Text Format. striprtf reads the body; the groups that it passes over are cut out and read after it."""

import re

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft

_BRACE = re.compile(r"\\[\\{}]|[{}]")
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")
_DATE = re.compile(r"\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")
_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"')


def read(data: bytes, draft: Draft) -> None:
    body = remove_pict_groups(data.decode("cp1252", "replace"))  # type: ignore[no-untyped-call]
    if not body.lstrip().startswith("{"):
        raise ValueError("not RTF")
    # Pictures make up most of a file, and shapes are repeated for older programs.
    body, _ = _cut(body, "pict|objdata|themedata|datastore|shprslt")
    body, instructions = _cut(body, "fldinst")
    for target in _LINK.findall("".join(instructions)):
        draft.link(target)
    body, info = _cut(body, "info")
    _describe("".join(info), "".join(_CODE_PAGE.findall(body)[:1]), draft)
    body, asides = _cut(body, "header[lrf]?|footer[lrf]?|footnote|annotation|shptxt")
    whole = body.rstrip("\0 \r\n").removesuffix("}") + "".join(rf"\par{{{aside}}}" for aside in asides) + "}"
    for paragraph in to_text(_CELL_END.sub(r"\\tab", whole)).split("\n"):
        draft.paragraph(paragraph)


def to_text(rtf: str) -> str:
    text: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    # Characters past U+FFFF come as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _describe(info: str, code_page: str, draft: Draft) -> None:
    title, author = (to_text(f"{{{code_page} {''.join(_cut(info, name)[1])}}}") for name in ("title", "author"))
    dates = (parse_date("-".join(date)) for date in _DATE.findall("".join(_cut(info, "revtim|creatim")[1])))
    draft.describe(title, author, max(filter(None, dates), default=None))


def _cut(rtf: str, names: str) -> tuple[str, list[str]]:
    """The text without the groups of these names, and what was in them."""
    opening = re.compile(rf"\{{\s*(?:\\\*\s*)?\\(?:{names})(?![a-z]) ?")
    kept, groups, position = [], [], 0
    while start := opening.search(rtf, position):
        kept.append(rtf[position : start.start()])
        depth, position = 1, len(rtf)
        for brace in _BRACE.finditer(rtf, start.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                position = brace.end()
                break
        groups.append(rtf[start.end() : position - 1])
    # An empty group ends the control word before it, as the one cut out did.
    return "{}".join([*kept, rtf[position:]]), groups
