"""Tagging documents with a finished lexicon, in a worker."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from searchapp.records import Mention, Statement, Tag, Tagging, Text
from searchapp.tagging import acronyms
from searchapp.tagging.entities import names
from searchapp.tagging.entities.linking import Linker, Name, is_alias
from searchapp.tagging.entities.patterns import literals
from searchapp.tagging.entities.scheme import PERSON
from searchapp.tagging.knowledge import Setup
from searchapp.tagging.lexicon import NAMES, Lexicon
from searchapp.tagging.terms.candidates import candidates
from searchapp.tagging.tokens import RUNNING, Passage, cut


def tag_texts(task: tuple[Setup, Path, list[Text]]) -> tuple[list[tuple[int, Tagging]], list[Tag]]:
    """Each document's tagging, and the labels of the tags that the lexicon does not hold."""
    setup, folder, texts = task
    labels: dict[str, Tag] = {}
    with closing(Lexicon(folder)) as lexicon:
        taggings = [(text.number, _Document(text, setup, lexicon, labels).tag()) for text in texts]
    return taggings, list(labels.values())


class _Document:
    def __init__(self, text: Text, setup: Setup, lexicon: Lexicon, labels: dict[str, Tag]) -> None:
        self._text, self._setup, self._lexicon, self._labels = text, setup, lexicon, labels
        self._knowledge = setup.knowledge
        self._readings = lexicon.readings(text.digest)
        self._linker = Linker(partial(lexicon.verdicts, NAMES), self._knowledge.places)

    def tag(self) -> Tagging:
        mentions: list[Mention] = []
        statements: list[Statement] = []
        for offset, text in cut(self._text.content):
            passage = self._knowledge.passage(text, self._text.language, offset)
            found = self._mentions(passage)
            mentions += sorted(found, key=lambda mention: (mention.start, mention.end, mention.key))
        return Tagging(mentions, statements)

    def _mentions(self, passage: Passage) -> list[Mention]:
        """What a pattern or a word list claims is no other name, and no term lies inside a name."""
        claimed = list(self._literals(passage))
        claimed += _outside(list(self._knowledge.lists.mentions(passage)), claimed)
        terms, known = self._terms(passage), self._linker.known(passage)
        meanings = {(name.start, name.end): name.verdict for name in terms + known}
        for short, span in acronyms.definitions(passage):
            self._linker.define(passage.keys[short], meanings.get(span))
        claimed += _outside([self._name(passage, name) for name in self._linker.link(passage, known)], claimed)
        return claimed + _outside(
            [Mention(term.verdict.key, *passage.offsets(term.start, term.end)) for term in terms], claimed
        )

    def _literals(self, passage: Passage) -> Iterator[Mention]:
        for literal in literals(passage.text, passage.language, self._knowledge.scheme.patterns):
            key = literal.key
            self._labels.setdefault(key, Tag(key, "", literal.label, type=literal.type))
            yield Mention(key, passage.offset + literal.start, passage.offset + literal.end, literal.type)

    def _terms(self, passage: Passage) -> list[Name]:
        spans = list(candidates(passage))
        spans += [
            (base, at, at + 1) for at, base in enumerate(passage.bases) if "-" in base and passage.shapes[at] in "wC"
        ]
        verdicts = self._lexicon.verdicts(passage.language.code, (key for key, _, _ in spans))
        return [Name(start, end, key, verdicts[key]) for key, start, end in spans if key in verdicts]

    def _name(self, passage: Passage, name: Name) -> Mention:
        offsets = passage.offsets(name.start, name.end)
        reading = self._knowledge.scheme.type_read_as(self._readings.get(offsets, ""))
        if not reading and passage.cases[name.start] == RUNNING and names.cue(passage, name.start, name.end) == PERSON:
            reading = PERSON
        return Mention(name.verdict.key, *offsets, reading if name.verdict.type else "", is_alias(name))


def _outside(mentions: list[Mention], claimed: list[Mention]) -> list[Mention]:
    """The mentions that lie within none of the claimed ones, which do not nest."""
    spans = sorted((mention.start, mention.end) for mention in claimed)
    starts = [start for start, _ in spans]
    return [
        mention
        for mention in mentions
        if not (before := bisect_right(starts, mention.start)) or spans[before - 1][1] < mention.end
    ]
