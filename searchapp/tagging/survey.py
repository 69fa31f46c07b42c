"""The workers' two passes over a batch: count its phrases and names, then have the model read the chosen ones."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from searchapp.tagging import acronyms
from searchapp.tagging.entities import names
from searchapp.tagging.entities.readings import readings
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, WordEvidence, add_tally
from searchapp.tagging.knowledge import Knowledge, Setup
from searchapp.tagging.lexicon import PlacedReading
from searchapp.tagging.mail import quotations
from searchapp.tagging.reader import Window, reader, whole, windows
from searchapp.tagging.terms.candidates import CONTENT, candidates, count_words, is_noun_phrase, observe
from searchapp.tagging.tokens import RUNNING, Passage, Span

Spot = tuple[int, int, int]
"""An excerpt of a task, and a span in it."""

_SPOTS = 3
_GUESS = 1 / 2  # the worth of initials that merely match, beside a definition
_TAGGER_MARGIN = 2
_NER_MARGIN = 3


class Excerpt(NamedTuple):
    digest: str
    offset: int
    text: str


class Task(NamedTuple):
    """Excerpts in one language, and what the model is to read in them."""

    setup: Setup
    language: str
    excerpts: list[Excerpt]
    phrases: Sequence[Spot] = ()
    names: Sequence[Spot] = ()
    everything: bool = False

    def passages(self) -> list[Passage]:
        return [self.setup.knowledge.passage(text, self.language, offset) for _, offset, text in self.excerpts]


@dataclass
class Findings:
    words: dict[str, WordEvidence] = field(default_factory=lambda: defaultdict(WordEvidence))
    phrases: dict[str, PhraseEvidence] = field(default_factory=lambda: defaultdict(PhraseEvidence))
    names: dict[str, NameEvidence] = field(default_factory=lambda: defaultdict(NameEvidence))
    phrase_spots: dict[str, list[Spot]] = field(default_factory=lambda: defaultdict(list))
    name_spots: dict[str, list[Spot]] = field(default_factory=lambda: defaultdict(list))
    readings: dict[str, list[PlacedReading]] = field(default_factory=lambda: defaultdict(list))


def survey(task: Task) -> Findings:
    """Counts without a model, noting a few spots where each phrase and name could be read."""
    passages = task.passages()
    findings = Findings(words=count_words(passages))
    for index, passage in enumerate(passages):
        _count_phrases(passage, index, findings)
        _count_names(passage, index, findings, task.setup.knowledge)
    return findings


def read(task: Task) -> Findings:
    passages, findings = task.passages(), Findings()
    if model := task.setup.models.get(task.language):
        chosen = _by_excerpt(task.phrases)
        tagged = [
            window
            for index, passage in enumerate(passages)
            for window in (whole(passage) if task.everything else windows(passage, chosen[index], _TAGGER_MARGIN))
        ]
        for window, parts in zip(tagged, reader(model).parts_of_speech(tagged) if tagged else (), strict=True):
            _note_parts_of_speech(window, parts, findings)
    _read_names(task, passages, findings)
    return findings


def _count_phrases(passage: Passage, index: int, findings: Findings) -> None:
    """A quoted phrase was counted where it was first written."""
    seen = set()
    quoted = [offset for span in quotations(passage.text) for offset in span]
    for key, start, end in candidates(passage):
        if quoted and bisect_right(quoted, passage.starts[start]) % 2:
            continue
        observe(findings.phrases[key], passage, start, end)
        seen.add(key)
        spots = findings.phrase_spots[key]
        if len(spots) < _SPOTS and passage.cases[end - 1] == RUNNING:
            spots.append((index, start, end))
    for key in seen:
        findings.phrases[key].documents += 1


def _count_names(passage: Passage, index: int, findings: Findings, knowledge: Knowledge) -> None:
    spans: defaultdict[str, list[Span]] = defaultdict(list)
    for run in names.runs(passage):
        spans[names.name_key(passage, *run, knowledge.places)].append(run)
    acronym_keys = {key for key, runs in spans.items() if passage.shapes[runs[0][0]] == "A"}
    expansions: dict[tuple[str, str], float] = {}
    for key, runs in spans.items():
        name = findings.names[key]
        name.count += len(runs)
        name.documents += 1
        name.language = passage.language.code
        best = max(runs, key=lambda run: names.stands_out(passage, run[0]))
        running = names.stands_out(passage, best[0])
        name.running += running
        add_tally(name.spellings, {passage.spelling(*best): 1 if running else 1 / 8})
        add_tally(name.signs, {sign: 1 for run in runs for sign in names.signs(passage, *run, knowledge.places)})
        spots = findings.name_spots[key]
        spots.append((index, *best))
        expansions |= {(short, key): 1 for short in names.short_forms(passage, *best) if short != key}
        expansions |= {
            (short, key): _GUESS for short in sorted(names.initials(passage, *best)) if short in acronym_keys
        }
    for short, (start, end) in acronyms.definitions(passage):
        if (key := "-".join(passage.bases[start:end])) in findings.phrases:
            findings.phrases[key].defined += 1
        expansions[passage.keys[short], names.name_key(passage, start, end, knowledge.places)] = 1
    for (short_key, key), weight in expansions.items():
        if short_key in spans or passage.language.commonness(short_key) < 5:
            add_tally(findings.names[short_key].expansions, {key: weight})
            findings.names[short_key].language = passage.language.code


def _note_parts_of_speech(window: Window, parts: str, findings: Findings) -> None:
    passage, (start, end) = window
    first, last = _well_seen(passage, start, end)
    for index in range(first, last):
        if passage.shapes[index] in CONTENT and passage.cases[index] == RUNNING:
            word, part = findings.words[passage.bases[index]], parts[index - start]
            word.reads += 1
            word.nouns += part in "nsp"
            word.modifiers += part in "jeg"
    for key, left, right in candidates(passage, first, last):
        if passage.cases[right - 1] == RUNNING:
            findings.phrases[key].reads += 1
            findings.phrases[key].nominal += is_noun_phrase(
                parts[: left - start][-1:], parts[left - start : right - start], passage.language
            )


def _read_names(task: Task, passages: list[Passage], findings: Findings) -> None:
    chosen, model = _by_excerpt(task.names), task.setup.models.get(task.language)
    looks: list[tuple[str, Window]] = []
    for index, (passage, excerpt) in enumerate(zip(passages, task.excerpts, strict=True)):
        wanted = names.runs(passage) if task.everything else chosen[index]
        if model and task.everything:
            looks += ((excerpt.digest, window) for window in whole(passage))
            continue
        doubtful = [run for run in wanted if model and not names.is_certain(passage, *run)]
        chains = [chain for chain in names.chains(passage) if any(chain[0] <= run[0] < chain[1] for run in doubtful)]
        looked = windows(passage, chains, _NER_MARGIN)
        looks += ((excerpt.digest, window) for window in looked)
        for run in wanted:
            if not any(start <= run[0] < end for _, (start, end) in looked):
                _note_names(excerpt.digest, passage, [run], [], findings, task.setup.knowledge)
    if model and looks:
        runs = {id(passage): names.runs(passage) for passage in passages}
        marks = reader(model).entities([window for _, window in looks])
        for (digest, (passage, (start, end))), marked in zip(looks, marks, strict=True):
            first, last = _well_seen(passage, start, end)
            inside = [run for run in runs[id(passage)] if first <= run[0] and run[1] <= last]
            marked = [mark for mark in marked if any(run[0] < mark[1] and mark[0] < run[1] for run in inside)]
            _note_names(digest, passage, inside, marked, findings, task.setup.knowledge)


def _note_names(
    digest: str,
    passage: Passage,
    runs: list[Span],
    marked: list[tuple[int, int, str]],
    findings: Findings,
    knowledge: Knowledge,
) -> None:
    for run in runs:
        findings.names[names.name_key(passage, *run, knowledge.places)].reads += 1
    for start, end, label in readings(passage, runs, marked):
        name = findings.names[names.name_key(passage, start, end, knowledge.places)]
        name.language = passage.language.code
        name.votes[label] = name.votes.get(label, 0) + 1
        if label:
            name.running += names.stands_out(passage, start)
            add_tally(name.spellings, {passage.spelling(start, end): 1 / 4})
            findings.readings[digest].append((*passage.offsets(start, end), label))


def _well_seen(passage: Passage, start: int, end: int) -> Span:
    """A window without the words at its cuts, of which the model saw only one side."""
    shapes = passage.shapes
    cut_before = start > 0 and shapes[start - 1] not in ".|"
    cut_after = end < len(shapes) and shapes[end] not in ".|" and shapes[end - 1] != "."
    return start + cut_before, end - cut_after


def _by_excerpt(spots: Iterable[Spot]) -> defaultdict[int, list[Span]]:
    spans = defaultdict(list)
    for index, start, end in spots:
        spans[index].append((start, end))
    return spans
