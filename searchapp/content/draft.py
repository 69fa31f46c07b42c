"""What a format's reader writes into. The draft lays out the text, so that every format gives the same shape."""

import datetime
import re
from collections.abc import Callable, Iterable

from searchapp.content.text import clean, one_line
from searchapp.records import Content, Problem, Reason, Section
from searchapp.settings import Settings

MB = 1 << 20
_BREAK = "\n\n"
_BLANK_LINES = re.compile(r"\n\s*\n")
_UNNAMED_SHEET = re.compile(r"(?i)(sheet|feuille?|tabelle|hoja|blad|foglio|planilha|лист) ?\d*")
_LONGEST_HEADING = 300
_JUNK_TITLE = re.compile(
    r"""(?ix) [\W\d_]*
    | microsoft\ \w+\ -\ .* | .*\.(docx?|xlsx?|pptx?|pdf|rtf|txt|od[tsp]|html?|indd|qxd|dvi|tex|e?ps|tiff?|jpe?g|png)
    | \(? (untitled|unknown|unspecified|none|no|new|sans|unbenannt)? \W*
      (document|title|titre|slide|slide\ title|page|book|sheet|presentation|powerpoint\ presentation)? [\W\d]*
    | présentation\ powerpoint | powerpoint-präsentation | (diapositive|folie)\ \d+ | (table\ of\ )?contents
    """
)
_JUNK_AUTHOR = re.compile(r"(?i)[\W\d]*|\(?(unknown|anonymous|admin|administrator|owner|(\w+ )?(office )?user)\)?")


class UnreadableError(Exception):
    """Stops a reader. What it has written so far is kept."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        self.problem = Problem(reason, detail)


def too_large(what: str, settings: Settings, limit: str) -> UnreadableError:
    return UnreadableError(Reason.TOO_LARGE, f"{what} is past the setting {limit} = {getattr(settings, limit)}.")


def encrypted() -> UnreadableError:
    return UnreadableError(Reason.ENCRYPTED, "Save a copy without the password to have it indexed.")


Attach = Callable[[str, Callable[[], bytes], int], None]
"""Reads a member as a document of its own, given its name, a function that loads it, and its size in bytes."""


class Draft:
    def __init__(self, content: Content, settings: Settings, ocr: bool, attach: Attach) -> None:
        self.content = content
        self.settings = settings
        self.ocr = ocr
        self.attach_lazily = attach
        self._blocks: list[str] = []
        self._length = 0
        self._heading = ""
        self._page: int | None = None

    def describe(self, title: str | None = "", author: str | None = "", date: datetime.date | None = None) -> None:
        """Takes the file's own metadata, less what programs fill in by themselves. The first good value stays."""
        title, author = one_line(title or ""), one_line(author or "")
        if not self.content.title and len(title) <= _LONGEST_HEADING and not _JUNK_TITLE.fullmatch(title):
            self.content.title = title
        if not self.content.author and not _JUNK_AUTHOR.fullmatch(author):
            self.content.author = author
        self.content.date = self.content.date or date

    def field(self, name: str, values: Iterable[str]) -> None:
        if kept := list(dict.fromkeys(filter(None, map(one_line, values)))):
            self.content.fields[one_line(name)] = kept

    def link(self, target: str | None) -> None:
        if (target := one_line(target or "")) and not target.lower().startswith(("#", "javascript:", "data:")):
            self.content.links.append(target)

    def attach(self, name: str, data: bytes) -> None:
        self.attach_lazily(name, lambda: data, len(data))

    def page(self, number: int | None) -> None:
        self._page = number

    def section(self, heading: str = "") -> None:
        """Names what follows, without adding to the text."""
        self._heading = one_line(heading)

    def heading(self, text: str, may_be_title: bool = True) -> None:
        """A heading that opens the document is its title, unless it has another."""
        if not (text := one_line(text)):
            return
        if may_be_title and not self._blocks:
            self.describe(text)
        if len(text) <= _LONGEST_HEADING and not self._repeats_title(text):
            self.section(text)
        self._add(text)

    def paragraph(self, text: str) -> None:
        """Line ends and tabs inside it are kept."""
        self._add(clean(text).strip())

    def paragraphs(self, text: str) -> None:
        """Plain text, in which blank lines part the paragraphs."""
        self._add(_BLANK_LINES.sub(_BREAK, clean(text).strip()))

    def sheet(self, name: str) -> None:
        if _UNNAMED_SHEET.fullmatch(name):
            self.section(name)
        else:
            self.heading(name, may_be_title=False)

    def row(self, cells: Iterable[str]) -> None:
        self._add("\t".join(filter(None, map(one_line, cells))))

    def finish(self) -> None:
        self.content.text = _BREAK.join(self._blocks)
        self.content.links = list(dict.fromkeys(self.content.links))

    def _repeats_title(self, block: str) -> bool:
        could_be = not self._blocks and len(block) <= _LONGEST_HEADING
        return could_be and one_line(block).casefold() == self.content.title.casefold()

    def _add(self, block: str) -> None:
        if not block or self._repeats_title(block):
            return
        sections = self.content.sections
        if (self._heading, self._page) != (sections[-1][1:] if sections else ("", None)):
            sections.append(Section(self._length, self._heading, self._page))
        room = max(0, self.settings.max_text_mb * MB - self._length)
        self._blocks.append(block[:room])
        self._length += len(block) + len(_BREAK)
        if len(block) > room:
            raise too_large("Only the beginning was read: its text", self.settings, "max_text_mb")
