"""Learning from one batch of documents. The batches, and so the lexicon, depend only on the documents' order."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial

from searchapp.records import Text
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, WordEvidence
from searchapp.tagging.knowledge import Setup
from searchapp.tagging.lexicon import NAMES, Evidence, Lexicon, PlacedReading, Shelf
from searchapp.tagging.survey import Excerpt, Spot, Task, read, survey
from searchapp.tagging.terms.candidates import inner_phrases
from searchapp.tagging.terms.quality import Candidate, deserves_reading, least_uses
from searchapp.tagging.tokens import cut, groups
from searchapp.workers import Workers

BATCH_CHARACTERS = 2_000_000
"""Also how much of one document is learned from."""

_TASK_CHARACTERS = 60_000
READ_WHOLE_CHARACTERS = 250_000  # a few seconds of the model's time
_PHRASE_READS = 3
_MEMORY_IN_BATCHES = 20

_Spots = defaultdict[str, list[tuple[int, Spot]]]


def learn_batch(texts: list[Text], lexicon: Lexicon, setup: Setup, workers: Workers) -> None:
    state = lexicon.state
    state.batches += 1
    everything = setup.settings.read_everything or sum(len(text.content) for text in texts) <= READ_WHOLE_CHARACTERS
    for language in sorted({text.language for text in texts}):
        excerpts = (
            Excerpt(text.digest, *part) for text in texts if text.language == language for part in cut(text.content)
        )
        shares = groups(excerpts, lambda excerpt: len(excerpt.text), _TASK_CHARACTERS)
        tasks = [Task(setup, language, share, everything=everything) for share in shares]
        _Lesson(language, lexicon, setup).learn(tasks, workers)
    if state.batches % _MEMORY_IN_BATCHES == 0:
        # Most phrases never recur. Forgetting them keeps the lexicon far smaller than the corpus.
        lexicon.phrases.forget_single(before_batch=state.batches - _MEMORY_IN_BATCHES)


class _Lesson:
    """The evidence that one batch in one language touches: what was known, plus what the batch adds."""

    def __init__(self, language: str, lexicon: Lexicon, setup: Setup) -> None:
        self._language, self._lexicon, self._knowledge = setup.knowledge.language(language), lexicon, setup.knowledge
        self._words: dict[str, WordEvidence] = {}
        self._phrases: dict[str, PhraseEvidence] = {}
        self._names: dict[str, NameEvidence] = {}

    def learn(self, tasks: list[Task], workers: Workers) -> None:
        lexicon, code = self._lexicon, self._language.code
        phrase_spots: _Spots = defaultdict(list)
        name_spots: _Spots = defaultdict(list)
        for number, found in enumerate(workers.map(survey, tasks)):
            lexicon.state.sizes[code] = lexicon.state.sizes.get(code, 0) + sum(
                word.count for word in found.words.values()
            )
            self._add(found.words, found.phrases, found.names)
            for spots, more in ((phrase_spots, found.phrase_spots), (name_spots, found.name_spots)):
                for key, placed in more.items():
                    spots[key] += [(number, spot) for spot in placed]
        self._note_covers()
        phrases, names = self._phrases_to_read(phrase_spots), self._names_to_read(name_spots)
        tasks = [task._replace(phrases=phrases[number], names=names[number]) for number, task in enumerate(tasks)]
        readings: defaultdict[str, list[PlacedReading]] = defaultdict(list)
        for found in workers.map(read, tasks):
            self._add(found.words, found.phrases, found.names)
            for digest, placed_readings in found.readings.items():
                readings[digest] += placed_readings
        lexicon.put_readings(readings)
        lexicon.words.put(code, self._words, lexicon.state.batches)
        lexicon.phrases.put(code, self._phrases, lexicon.state.batches)
        lexicon.names.put(NAMES, self._names, lexicon.state.batches)
        least = least_uses(lexicon.state.sizes.get(code, 0))
        lexicon.unsettle(code, (key for key, phrase in self._phrases.items() if phrase.weight >= least))
        lexicon.unsettle(NAMES, self._names)

    def _add(
        self, words: dict[str, WordEvidence], phrases: dict[str, PhraseEvidence], names: dict[str, NameEvidence]
    ) -> None:
        _merge(self._words, words, self._lexicon.words, self._language.code)
        _merge(self._phrases, phrases, self._lexicon.phrases, self._language.code)
        _merge(self._names, names, self._lexicon.names, NAMES)

    def _note_covers(self) -> None:
        for key, phrase in self._phrases.items():
            if phrase.count > 1 and key.count("-") > 1:
                for inner_key in inner_phrases(key, self._language):
                    if inner := self._phrases.get(inner_key):
                        inner.cover = max(inner.cover, phrase.count)

    def _phrases_to_read(self, spots: _Spots) -> defaultdict[int, list[Spot]]:
        """A few spots for each phrase that only its grammar could still keep from being a term."""
        code, chosen = self._language.code, defaultdict(list)
        size, stored = self._lexicon.state.sizes.get(code, 0), cache(partial(self._lexicon.words.get, code))
        least = least_uses(size)
        for key, placed in spots.items():
            phrase = self._phrases[key]
            unanimous = phrase.nominal in (0, phrase.reads)
            wanted = (_PHRASE_READS if unanimous else 3 * _PHRASE_READS) - phrase.reads
            if wanted > 0 and phrase.weight >= least:
                candidate = Candidate(
                    key, phrase, self._language, size, lambda word: self._words.get(word) or stored(word)
                )
                if deserves_reading(candidate):
                    for number, spot in _spread(placed, min(wanted, _PHRASE_READS)):
                        chosen[number].append(spot)
        return chosen

    def _names_to_read(self, spots: _Spots) -> defaultdict[int, list[Spot]]:
        """A name is read once more each time that its documents double."""
        chosen = defaultdict(list)
        for key, placed in spots.items():
            name = self._names[key]
            word = self._words.get(self._language.base(key))
            if word and word.lower > 3 * word.capital and key not in self._knowledge.places:
                continue  # an ordinary word that opens a sentence
            wanted = 1 + int(math.log2(name.documents)) - name.reads
            for number, spot in _spread(placed, wanted):
                chosen[number].append(spot)
        return chosen


def _merge(known: dict[str, Evidence], more: Mapping[str, Evidence], shelf: Shelf[Evidence], language: str) -> None:
    known.update(shelf.among(language, [key for key in more if key not in known]))
    for key, evidence in more.items():
        if (earlier := known.setdefault(key, evidence)) is not evidence:
            earlier.add(evidence)


def _spread(spots: list[tuple[int, Spot]], count: int) -> list[tuple[int, Spot]]:
    return spots[:: max(1, len(spots) // count)][:count] if count > 0 else []
