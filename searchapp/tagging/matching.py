"""Tagging documents with a finished lexicon, in a worker."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path

from searchapp.records import Mention, Statement, Tag, Tagging, Text
from searchapp.tagging import acronyms
from searchapp.tagging.entities import names
from searchapp.tagging.entities.linking import Linker, Name
from searchapp.tagging.entities.patterns import literals
from searchapp.tagging.entities.scheme import PERSON
from searchapp.tagging.knowledge import Setup
from searchapp.tagging.lexicon import NAMES, Lexicon
from searchapp.tagging.relations.statements import End, Relation, relations
from searchapp.tagging.terms.candidates import candidates
from searchapp.tagging.tokens import RUNNING, Passage, Span, cut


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
            literal = list(self._literals(text, passage))
            tagged = self._names_and_terms(passage, literal)
            found = {*literal, *(self._mention(passage, name) for name in tagged.values())}
            for subject, relation, object, sentence in self._relations(passage, tagged):
                ends = self._end(passage, subject), self._end(passage, object)
                if not any(self._knowledge.is_stopped(end.key.partition(":")[2], passage.language) for end in ends):
                    found.update(ends)
                    statements.append(Statement(ends[0].key, relation, ends[1].key, *passage.offsets(*sentence)))
            mentions += sorted(found, key=lambda mention: (mention.start, mention.end, mention.key))
        return Tagging(mentions, statements)

    def _names_and_terms(self, passage: Passage, literal: list[Mention]) -> dict[Span, Name]:
        """Patterns win over word lists, and those over the lexicon's names. No term lies within any of them."""
        terms, known = self._terms(passage), self._linker.known(passage)
        listed = list(self._knowledge.lists.names(passage))
        meanings = {(name.start, name.end): name.verdict for name in terms + known + listed}
        for short, span in acronyms.definitions(passage):
            self._linker.define(passage.keys[short], meanings.get(span))
        claimed = [(mention.start, mention.end) for mention in literal]
        tagged = {}
        for found in (listed, self._linker.link(passage, known), terms):
            claimed.sort()
            starts, reaches = [start for start, _ in claimed], list(accumulate((end for _, end in claimed), max))
            for name in found:
                start, end = passage.offsets(name.start, name.end)
                if not (before := bisect_right(starts, start)) or reaches[before - 1] < end:
                    tagged[name.start, name.end] = name
                    claimed.append((start, end))
        return tagged

    def _relations(self, passage: Passage, tagged: dict[Span, Name]) -> Iterator[Relation]:
        if indicators := self._knowledge.indicators.get(self._text.language):
            yield from relations(passage, indicators, tagged, self._setup.models.get(self._text.language))

    def _end(self, passage: Passage, end: End) -> Mention:
        if end.name:
            return self._mention(passage, end.name)
        key, label = "term:" + "-".join(passage.bases[end.start : end.end]), passage.spelling(end.start, end.end)
        if passage.cases[end.start] != RUNNING and label == label.capitalize():
            label = label[0].lower() + label[1:]
        self._labels.setdefault(key, Tag(key, "", label))
        return Mention(key, *passage.offsets(end.start, end.end))

    def _literals(self, text: str, passage: Passage) -> Iterator[Mention]:
        """From the whole text: a phone number in a signature counts."""
        for literal in literals(text, passage.language, self._knowledge.scheme.patterns):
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

    def _mention(self, passage: Passage, name: Name) -> Mention:
        offsets, reading = passage.offsets(name.start, name.end), ""
        if name.verdict.key in self._knowledge.lists.tags:
            reading = self._knowledge.lists.tags[name.verdict.key].type
        elif name.verdict.type:
            reading = self._knowledge.scheme.type_read_as(self._readings.get(offsets, ""))
            if not reading and names.is_titled(passage, name.start, name.end):
                reading = PERSON
        return Mention(name.verdict.key, *offsets, reading, self._linker.is_alias(name))
