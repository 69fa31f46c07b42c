"""Reads one file, and all that it contains, whatever is wrong with it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from searchapp.content.draft import MB, Draft, UnreadableError, too_large
from searchapp.content.formats import BY_EXTENSION
from searchapp.content.names import UniqueNames, is_ignored
from searchapp.content.signatures import true_extension
from searchapp.content.text import one_line
from searchapp.records import Content, Problem, Reason
from searchapp.settings import Settings

__all__ = ["is_ignored", "read_file"]

_EXTENSION = re.compile(r"\.(\d?[^\W\d]\w*)$")
_LEAST_MEMBER_SIZE = 4096
"""What even an empty member counts towards the expanded size, which so limits their number too."""


def read_file(path: Path, settings: Settings, ocr: bool = False) -> list[Content]:
    """The file itself, then its members, depth first. Whatever cannot be read has a `problem`."""
    reading = _Reading(settings, ocr)
    reading.read((), path.name, partial(_load, path, settings))
    return reading.contents


def _load(path: Path, settings: Settings) -> bytes:
    try:
        _check_size(path.stat().st_size, settings)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(Reason.INACCESSIBLE, f"{error.strerror}.") from error


def _check_size(size: int, settings: Settings) -> None:
    if size > settings.max_file_mb * MB:
        raise too_large("Its size", settings, "max_file_mb")


class _Reading:
    def __init__(self, settings: Settings, ocr: bool) -> None:
        self.settings = settings
        self.ocr = ocr
        self.contents: list[Content] = []
        self._expanded = 0

    def read(self, member: tuple[str, ...], name: str, load: Callable[[], bytes]) -> None:
        content = Content(member=member, format="Other")
        self.contents.append(content)
        draft = Draft(content, self.settings, self.ocr, partial(self._attach, member, UniqueNames()))
        try:
            self._fill(draft, name, load)
        except UnreadableError as error:
            content.problem = error.problem
        except MemoryError:
            content.problem = too_large("The memory it takes", self.settings, "read_memory_mb").problem
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # parsers raise anything, and a panic in Rust is not even an Exception
            cause = one_line(str(error))[:200] or type(error).__name__
            content.problem = Problem(Reason.DAMAGED, f"Open it and save it again, or restore it ({cause}).")
        draft.finish()
        has_members = self.contents[-1] is not content
        if not (content.problem or content.text or content.title or content.fields or has_members):
            content.problem = Problem(Reason.EMPTY, "It holds no text.")

    def _fill(self, draft: Draft, name: str, load: Callable[[], bytes]) -> None:
        # The end of "Minutes 3.2.2024" and of "Letter to Mr. Lee" is no extension.
        extension = found[1].lower() if (found := _EXTENSION.search(name)) else ""
        if named := BY_EXTENSION.get(extension):
            draft.content.format = named.name
        elif extension:
            raise UnreadableError(Reason.UNSUPPORTED, f"There is no reader for .{extension} files.")
        if not (data := load()):
            return
        if not (actual := BY_EXTENSION.get(true_extension(data, extension))):
            raise UnreadableError(Reason.UNSUPPORTED, "It has no extension, and its content is of no known kind.")
        draft.content.format = (named or actual).name
        actual.reader()(data, draft)

    def _attach(
        self, container: tuple[str, ...], names: UniqueNames, name: str, load: Callable[[], bytes], size: int
    ) -> None:
        if len(container) >= self.settings.max_archive_depth:
            raise too_large("The nesting of its members", self.settings, "max_archive_depth")
        self._expanded += max(size, _LEAST_MEMBER_SIZE)
        if self._expanded > self.settings.max_expanded_mb * MB:
            raise too_large("Not all members were read: their size", self.settings, "max_expanded_mb")

        def checked_load() -> bytes:
            _check_size(size, self.settings)
            return load()

        name = one_line(name) or "attachment"
        self.read((*container, names.take(name)), name, checked_load)
