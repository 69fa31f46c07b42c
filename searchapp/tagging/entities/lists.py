"""Users' word lists: every entry is an entity of its list's type, with no model involved."""

import re
from collections.abc import Iterator

from searchapp.errors import SearchappError
from searchapp.records import Tag
from searchapp.tagging.entities.linking import Name
from searchapp.tagging.entities.scheme import Scheme
from searchapp.tagging.evidence import Verdict
from searchapp.tagging.language import key_of
from searchapp.tagging.rules import read_lines
from searchapp.tagging.tokens import SHOUTED, Passage


class WordLists:
    def __init__(self, scheme: Scheme) -> None:
        self.tags: dict[str, Tag] = {}
        self._entries: dict[str, tuple[Tag, str]] = {}
        self._beginnings: set[str] = set()
        for file, type in scheme.lists.items():
            if file.suffix.lower() != ".txt":
                raise SearchappError(f"{file} is not a word list. Save it as a .txt file with one entry a line.")
            for line in read_lines(file):
                names = [name for part in re.split(r"[|\t]", line) if re.search(r"\w", name := part.strip())]
                for name in names:
                    key = f"entity:{key_of(names[0])}"
                    tag = self.tags.setdefault(key, Tag(key, scheme.facet_of(type), names[0], type=type, score=1))
                    letters = _letters(key_of(name))
                    self._entries.setdefault(letters, (tag, name))
                    self._beginnings.update(letters[:length] for length in range(1, len(letters) + 1))

    def names(self, passage: Passage) -> Iterator[Name]:
        """The longest entry at each place, whatever its spaces and hyphens, and in the plural too."""
        keys, bases, reached = passage.keys, passage.bases, 0
        openers = {key for key in {*keys, *bases} if key[:1].isalnum() and _letters(key) in self._beginnings}
        for start in [index for index, key in enumerate(keys) if key in openers or bases[index] in openers]:
            letters, found = "", None
            for last in range(start, len(keys) if start >= reached else 0):
                entry = self._entries.get(letters + _letters(keys[last]))
                entry = entry or self._entries.get(letters + _letters(bases[last]))
                if entry and keys[last][:1].isalnum() and _case_fits(entry[1], passage, start, last + 1):
                    tag, name = entry
                    found = Name(start, last + 1, key_of(name), Verdict(tag.key, tag.label, tag.type))
                letters += _letters(keys[last])
                if letters not in self._beginnings or passage.shapes[last] in ".|":
                    break
            if found:
                reached = found.end
                yield found


def _letters(key: str) -> str:
    return "" if key in ("'", "&", "/", "(", ")") else key.replace("-", "")


def _case_fits(name: str, passage: Passage, start: int, end: int) -> bool:
    """An entry such as "Word" or "ACE" needs its capitals where the same letters are an everyday word."""
    if end - start > 1 or name.islower() or passage.language.commonness(passage.keys[start]) < 3.5:
        return True
    return passage.cases[start] == SHOUTED or not passage.tokens[start].islower()
