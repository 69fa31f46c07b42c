"""From an indicator to the two things that it relates. Where the grammar leaves a doubt, nothing is stated."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from searchapp.tagging.entities.linking import Name
from searchapp.tagging.entities.scheme import NATIONALITY, ORG, PERSON
from searchapp.tagging.reader import reader
from searchapp.tagging.relations.indicators import ANY_NAME, Hit, Indicators, Slot
from searchapp.tagging.terms.candidates import CONTENT
from searchapp.tagging.tokens import SHOUTED, Passage, Span

_LEFT_REACH, _RIGHT_REACH = 9, 14
_SENTENCE_REACH = 60
_MOST_WORDS = 3
_SPECIALIST = 3.5  # the commonness below which "the impeller" means impellers in general
_NOUNS = "nsp"
_EXACT = "causes", "synonym", "part-of", "made-of"  # these do not hold of whatever is broader than their ends
_GUESSED_PARTS = str.maketrans("wCATdaofI9x.,|", "npppndi-p9----")


class End(NamedTuple):
    start: int
    end: int
    name: Name | None
    """The entity or term that these words are, if any."""


class Relation(NamedTuple):
    subject: End
    relation: str
    object: End
    sentence: Span


def relations(
    passage: Passage, indicators: Indicators, tagged: Mapping[Span, Name], model: str | None
) -> Iterator[Relation]:
    """`tagged` holds the passage's entities and terms."""
    sites = [
        site for hit in indicators.hits(passage) if (site := _Site(passage, hit, indicators, tagged)).is_promising()
    ]
    if model and sites:
        parts = list(reader(model).parts_of_speech([(passage, site.window) for site in sites]))
    else:
        parts = [passage.shapes[slice(*site.window)].translate(_GUESSED_PARTS) for site in sites]
    for site, read in zip(sites, parts, strict=True):
        yield from site.relations(read, guessed=model is None)


def _without_heading(passage: Passage, start: int, end: int) -> Span:
    """As in "BACKGROUND Glaucoma is a disease"."""
    shouted = passage.shapes[start] == "A" and len(passage.keys[start]) > 5 and passage.keys[start].isalpha()
    return start + (shouted and end - start > 1 and passage.tokens[start + 1][0].isupper()), end


class _Site:
    """One use of an indicator."""

    def __init__(self, passage: Passage, hit: Hit, indicators: Indicators, tagged: Mapping[Span, Name]) -> None:
        self._passage, self._hit, self._tagged = passage, hit, tagged
        self._grammar, self._language = indicators.grammar, passage.language
        self._sentence = _without_heading(passage, *passage.sentence(hit.start, _SENTENCE_REACH))
        self._parts = ""
        self._guessed = False
        self._left_end, self._relative = hit.start, False
        if hit.indicator.left.opens_clause:
            while self._left_end > 0 and indicators.is_skipped(passage, self._left_end - 1):
                self._left_end -= 1
            if self._key(self._left_end - 1) in self._grammar.relatives:
                self._relative = True
                self._left_end -= 1 + (self._key(self._left_end - 2) == ",")
        self.window = (
            max(self._sentence[0], self._left_end - _LEFT_REACH),
            min(self._sentence[1], hit.end + (_RIGHT_REACH if hit.indicator.right.is_list else _LEFT_REACH)),
        )

    def is_promising(self) -> bool:
        """What can be told without the model."""
        passage, (start, end), left = self._passage, self._sentence, self._hit.indicator.left
        if self._left_end <= start or self._hit.end >= end or passage.shapes[self._left_end - 1] not in CONTENT:
            return False
        if left.type and not self._fits(self._entity_ending(self._left_end), left):
            return False
        denied = any(
            passage.keys[index] in self._grammar.doubts or passage.tokens[index][-3:] in ("n't", "n’t")
            for index in range(start, self._hit.start)
        )
        return not denied and passage.tokens[end - 1] != "?" and passage.cases[self._hit.start] != SHOUTED

    def relations(self, parts: str, guessed: bool) -> Iterator[Relation]:
        self._parts, self._guessed = parts, guessed
        indicator = self._hit.indicator
        if not guessed and self._part(self._hit.start) in "ns":  # "the causes", "results in"
            return
        for left in self._left_ends():
            for right in self._right_ends():
                subject, object = (left, right) if indicator.left.is_subject else (right, left)
                if self._are_relatable(subject, object):
                    yield Relation(subject, indicator.relation, object, self._sentence)

    def _left_ends(self) -> list[End]:
        slot, end = self._hit.indicator.left, self._left_end
        spans: list[Span] = []
        while span := self._phrase_ending(end):
            spans.append(span)
            before = span[0] - 1 - (self._part(span[0] - 1) == "d")
            joined = self._key(before) == "," or (len(spans) == 1 and self._key(before) in self._grammar.conjunctions)
            if not (slot.is_list and joined and self._is_item(before)):
                break
            end = before
        if not spans or not self._is_attached(spans[-1][0], slot):
            return []
        return [found for span in spans if (found := self._end(span, slot))]

    def _is_item(self, end: int) -> bool:
        """Another of a list ends here, and not an opening such as "In winter,"."""
        span = self._phrase_ending(end)
        return (
            span is not None
            and self._part(span[0] - 1) not in "id"
            and self._part(span[1] - 1) == self._part(self._left_end - 1)
        )

    def _is_attached(self, start: int, slot: Slot) -> bool:
        """The indicator speaks of this phrase, and not of a longer one that it only ends."""
        before = start - 1 - (self._part(start - 1) == "d")
        if before < self._sentence[0]:
            return True
        if self._key(before) in self._grammar.conjunctions or self._key(before) in ("s", "/", "-", "&", ")"):
            return False
        if slot.opens_clause and not self._relative:
            comma = (
                self._key(before) == "," and before - self._sentence[0] <= 4 and self._part(self._sentence[0]) in "ir"
            )
            return comma or self._key(before) in self._grammar.clause_openers
        if self._part(before) == "i":
            measures = self._language.partitives | self._language.empty_nouns  # "a range of metals such as"
            measured = self._passage.shapes[before] == "o" and self._passage.bases[before - 1] in measures
            return measured or not (self._part(before - 1) in _NOUNS + "9" or self._key(before - 1) == ")")
        if self._part(before) == "g" and self._part(before - 1) in _NOUNS:  # "tourists visiting Europe"
            return False
        return self._part(before) not in _NOUNS + "9" and (self._key(before) != "," or bool(slot.type))

    def _right_ends(self) -> list[End]:
        indicator, start = self._hit.indicator, self._hit.end
        spans: list[Span] = []
        closed = False
        if indicator.right.is_bare and self._part(start) == "d":
            return []
        while span := self._phrase_starting(start):
            spans.append(span)
            start = span[1] + (self._key(span[1]) == ",")
            if closed or not indicator.right.is_list:
                break
            closed = self._key(start) in self._grammar.conjunctions
            if not closed and start == span[1]:
                break
            start += closed
        if len(spans) > 1 and (not closed or (self._part(spans[-1][1]) == "v" and self._key(spans[-1][0] - 2) == ",")):
            del spans[1 if len(spans) == 2 else -1 :]  # what follows the comma opens another clause
        if not spans or (indicator.closing and self._key(spans[-1][1]) != indicator.closing):
            return []
        return [found for span in spans if self._is_complete(span) and (found := self._end(span, indicator.right))]

    def _is_complete(self, span: Span) -> bool:
        """Not the beginning of a longer phrase: "a source of", "Canada's", "oil and gas company"."""
        start, end = span
        following = self._key(end)
        if end >= self._sentence[1]:
            return self._passage.shapes[end : end + 1] in "|"
        if end >= self.window[1] or self._passage.shapes[end] in "o9xI" or following in ("s", "'", "’", "/", "-", "&"):
            return False
        if self._part(end) in _NOUNS or self._part(end - 1) + self._part(end) == "ng":  # "card sorting"
            return False
        if self._part(end - 1) not in _NOUNS and self._is_nominal(end):
            return False
        if following == "(" and self._key(end + 2) == ")" and self._part(end + 3) in _NOUNS:
            return False  # "the Fanconi anemia (FA) core complex"
        if self._part(end) == "v" and end + 1 == self._sentence[1]:  # "evacuation plans", misread
            return False
        if self._part(end) == "j" and self._key(end + 1) in (",", ".", ""):  # "food additive", misread
            return False
        if self._passage.tokens[end] in '"“' and self._passage.starts[end] > self._passage.ends[end - 1]:
            return False  # a quoted name follows
        if following == "to" and self._part(end + 1) == "v" and self._hit.indicator.relation == "causes":
            return False  # "caused the pump to stop"
        may_modify = self._part(end - 1) == "n" and (end - start == 1 or not self._hit.indicator.right.is_list)
        if following in (",", *self._grammar.conjunctions) and may_modify:
            return not re.match(r"-?[nj][ns]", self._parts[end + 1 - self.window[0] :])
        return True

    def _phrase_ending(self, end: int) -> Span | None:
        if entity := self._entity_ending(end):
            return entity.start, end
        start = end
        while self._is_nominal(start - 1) and start > self.window[0]:
            start -= 1
        while start < end and self._part(start) in "eg" and self._part(start - 1) != "d" and not self._term(start, end):
            if self._part(start) == "g":  # "using solvents", "eating fish"
                return None
            start += 1
        if start == end or (start == self.window[0] and start > self._sentence[0]) or self._part(end - 1) not in _NOUNS:
            return None
        longer = [first for first in range(max(start - 4, self._sentence[0]), start) if (first, end) in self._tagged]
        return min([*longer, start]), end

    def _phrase_starting(self, start: int) -> Span | None:
        start += self._part(start) == "d" and self._key(start) not in self._grammar.doubts
        end = start
        while self._is_nominal(end) and not (
            end > start and self._part(end - 1) in _NOUNS and self._part(end) not in _NOUNS
        ):
            end += 1
        end = max([end, *(last for last in range(end, start + 10) if (start, last) in self._tagged)])
        if end == start or (self._part(end - 1) not in _NOUNS and (start, end) not in self._tagged):
            return None
        return None if self._part(start) == "g" and (start, end) not in self._tagged else (start, end)

    def _end(self, span: Span, slot: Slot) -> End | None:
        """The phrase without the words that only describe, if what remains names something."""
        start, end = span
        passage, language = self._passage, self._language
        if entity := self._entity_ending(end):
            return End(entity.start, end, entity) if self._fits(entity, slot) and entity.start <= start + 2 else None
        if slot.type or passage.keys[start] in language.legal_forms:
            return None
        while end - start > 1 and not self._term(start, end) and self._only_describes(start, end):
            start += 1
        if term := self._term(start, end):
            return End(start, end, term)
        head = passage.bases[start if language.head_first else end - 1]
        general = head in language.empty_nouns or head in language.partitives or head in language.pointing_words
        if general or (head in language.vague_words and end - start == 1) or len(head) < 3:
            return None
        everyday = self._part(start) != "p" and language.commonness(head) >= _SPECIALIST
        if end - start == 1 and everyday and self._is_particular(span[0]) and not self._guessed:
            return None  # "the model used for" speaks of one model, not of models
        # Without a model, two words in a row may be a noun and its verb.
        return None if self._guessed and end - start > 1 else End(start, end, None)

    def _only_describes(self, start: int, end: int) -> bool:
        base, language = self._passage.bases[start], self._language
        judging = self._part(start) == "j" and (base in language.vague_words or base in language.judging_words)
        judging = judging and not self._term(start, start + 2)  # "current account deficit"
        return end - start > _MOST_WORDS or base in language.pointing_words or judging

    def _are_relatable(self, subject: End, object: End) -> bool:
        passage, hit = self._passage, self._hit
        if self._identity(subject) == self._identity(object):
            return False
        if any(end.name and end.name.verdict.type == NATIONALITY for end in (subject, object)):
            return False
        if hit.indicator.relation in _EXACT and not (self._is_whole(subject) and self._is_whole(object)):
            return False
        head = passage.bases[subject.start if self._language.head_first else subject.end - 1]
        if hit.indicator.relation == "made-of" and head in self._grammar.deeds:
            return False
        if hit.indicator.relation == "used-for" and head in self._language.vague_words:
            return False
        if hit.indicator.relation != "is-a":
            return (
                not any(end.name and end.name.verdict.type == PERSON for end in (subject, object))
                or hit.indicator.relation == "synonym"
            )
        if (object.name and object.name.verdict.type) or passage.bases[object.end - 1] in self._language.vague_words:
            return False
        if (
            hit.indicator.left.is_subject
            and hit.indicator.left.opens_clause
            and not (subject.name and subject.name.verdict.type)
        ):
            # "The result is a delay" and "my car is a wreck" speak of one thing, not of a kind.
            start, _ = self._phrase_ending(subject.end) or (subject.start, 0)
            generic = bool(subject.name) and self._key(start - 1) == "the"
            return not self._is_particular(start) or generic or self._guessed
        lists_examples = hit.indicator.right.is_list or (
            hit.indicator.left.is_list and not hit.indicator.left.opens_clause
        )
        return not lists_examples or self._guessed or self._part(object.end - 1) == "s"

    def _is_whole(self, end: End) -> bool:
        """No word was left off: what "lower prices" cause, prices do not."""
        if end.name and end.name.verdict.type == ORG:
            return True
        before = end.start - 1
        return self._hit.start <= before < self._hit.end or self._part(before) not in _NOUNS + "jeg"

    def _is_particular(self, start: int) -> bool:
        return self._part(start - 1) == "d" and self._key(start - 1) not in self._language.indefinite

    def _identity(self, end: End) -> str:
        return (
            end.name.verdict.key.partition(":")[2] if end.name else "-".join(self._passage.bases[end.start : end.end])
        )

    def _entity_ending(self, end: int) -> Name | None:
        names = (self._tagged.get((start, end)) for start in range(end - 10, end))
        return next((name for name in names if name and name.verdict.type), None)

    def _term(self, start: int, end: int) -> Name | None:
        return self._tagged.get((start, end))

    def _fits(self, entity: Name | None, slot: Slot) -> bool:
        return entity is not None and slot.type in ("", ANY_NAME, entity.verdict.type)

    def _is_nominal(self, index: int) -> bool:
        return self._part(index) in "nspjeg" and self._passage.shapes[index] in CONTENT

    def _part(self, index: int) -> str:
        return self._parts[index - self.window[0]] if self.window[0] <= index < self.window[1] else "-"

    def _key(self, index: int) -> str:
        return self._passage.keys[index] if self._sentence[0] <= index < self._sentence[1] else ""
