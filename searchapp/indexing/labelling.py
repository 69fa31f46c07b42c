"""Giving documents their categories, and the concepts of curated taxonomies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from searchapp.errors import SearchappError
from searchapp.indexing.folder_categories import FolderCategories
from searchapp.indexing.lock import BusyError
from searchapp.indexing.run import Run, open_run
from searchapp.progress import Progress
from searchapp.records import Tag, Text
from searchapp.settings import Settings
from searchapp.storage.builds import Builds
from searchapp.storage.documents import Stage
from searchapp.storage.tag_writer import TagWriter
from searchapp.tagging.categories import scheme as categories
from searchapp.tagging.categories.classifier import WORTH_SHOWING, classifier
from searchapp.tagging.categories.review import SCORES_LAYER, pack_scores
from searchapp.tagging.categories.rules import category_rules
from searchapp.tagging.categories.texts import opening
from searchapp.tagging.categories.vectors import stored_vector
from searchapp.tagging.categories.weighting import Values
from searchapp.tagging.vocabularies.library import CATEGORIES, Library, stamp
from searchapp.tagging.vocabularies.matching import Matcher
from searchapp.workers import batches

Item = TypeVar("Item")
Result = TypeVar("Result")

_REVISIONS = "labelled_by"
_WAITING_LAYER = "categories await meaning"  # empty; it marks documents that were judged by their words alone
_BATCH = 250
_MOST_NEAR_MISSES = 10

_matcher = lru_cache(maxsize=1)(Matcher)


class _Verdict(NamedTuple):
    key: str
    score: float
    doubt: float
    chosen: bool


def label(run: Run) -> None:
    """A scheme or model that changed labels every document again; otherwise only new and changed ones are labelled.

    One that cannot be read is reported, and its labels stay as they were.
    """
    pending, library = run.catalogue.pending(Stage.LABELS), Library(run.settings)
    files = {name: path for name, path in library.files().items() if name != CATEGORIES}
    known: dict[str, str] = run.catalogue.state(_REVISIONS, {})
    revisions = {name: f"{stamp(path)}|{run.settings.language}" for name, path in files.items()}
    revisions[CATEGORIES] = categories.revision(run.settings)
    for name in known.keys() - revisions.keys():
        run.writer.tags.clear_layer(_layer_of(name))
        _describe(run, f"concept:{name}/", [])
    for name, revision in revisions.items():
        changed = None if known.get(name) != revision else pending
        try:
            if name == CATEGORIES:
                _categorise(run, changed)
            elif changed != []:
                _match(run, name, files[name], changed)
        except SearchappError as error:
            revisions[name] = ""
            if str(error) not in run.failures:
                run.failures.append(str(error))
    for number in pending:
        run.writer.finish(Stage.LABELS, number)
    run.writer.set_state(_REVISIONS, revisions)
    run.publish()


def relabel(settings: Settings, progress: Progress | None = None) -> list[str]:
    """Brings an existing index's labels up to date now. Returns what could not be done, a line each."""
    if not Builds(settings).current():
        return []
    try:
        with open_run(settings, progress or Progress()) as run:
            label(run)
            return run.failures
    except BusyError:
        return ["The change is saved, but the index is busy. It shows by the end of the next: searchapp reindex"]


def _match(run: Run, name: str, path: Path, changed: list[int] | None) -> None:
    """`changed` is None when the scheme has."""
    if changed is None:
        _describe(run, f"concept:{name}/", Library(run.settings).load(path, name).tags(run.settings.language))
    numbers = run.corpus.numbers() if changed is None else changed
    work = partial(_matched, run.settings, name, path)
    for number, keys in _each(run, f"Matching {name}", work, numbers, run.corpus.texts(numbers)):
        run.writer.tags.set_layer(number, _layer_of(name), keys)


def _categorise(run: Run, changed: list[int] | None) -> None:
    if changed is None:
        _describe(run, categories.KEY_START, classifier(run.settings).tags())
        run.writer.set_state("category_rules", {tag.key: rule for tag, rule in category_rules(run.settings)})
        numbers = run.corpus.numbers()
    else:
        ready = (
            "SELECT number FROM vectors WHERE EXISTS (SELECT 1 FROM layers WHERE number = vectors.number AND layer = ?)"
        )
        numbers = sorted({*changed, *run.catalogue.column(ready, _WAITING_LAYER)})
    if not numbers:
        return
    uses_meaning, tags = classifier(run.settings).uses_meaning, run.writer.tags
    folders = FolderCategories(run.settings, run.catalogue)

    def documents() -> Iterator[tuple[Text, Values | None]]:
        for text in run.corpus.texts(numbers):
            vector = stored_vector(run.settings, run.catalogue, text.number) if uses_meaning else None
            if uses_meaning and vector is None:
                tags.set_layer(text.number, _WAITING_LAYER, [])
            else:
                run.writer.sql.execute(
                    "DELETE FROM layers WHERE (number, layer) = (?, ?)", (text.number, _WAITING_LAYER)
                )
            yield text._replace(content=opening(text)), vector

    for number, verdicts in _each(run, "Categorising", partial(_judged, run.settings), numbers, documents()):
        chosen = {verdict.key: verdict.score for verdict in verdicts if verdict.chosen}
        tags.set_layer(number, CATEGORIES, chosen, {key for key in chosen if folders.keeps_name(key, number)})
        scores = pack_scores((tags.id(verdict.key), verdict.score, verdict.doubt) for verdict in verdicts)
        run.writer.sql.execute("INSERT OR REPLACE INTO layers VALUES (?, ?, x'', ?)", (number, SCORES_LAYER, scores))


def _each(
    run: Run, step: str, work: Callable[[list[Item]], list[Result]], numbers: Sequence[int], items: Iterable[Item]
) -> Iterator[tuple[int, Result]]:
    spread = run.workers.map if len(numbers) > 4 * _BATCH and run.workers.count > 1 else map
    results = (result for batch in spread(work, batches(items, _BATCH)) for result in batch)
    return run.progress.track(zip(numbers, results, strict=True), step, len(numbers))


def _describe(run: Run, key_start: str, tags: Sequence[Tag]) -> None:
    """Make these the only tags whose keys start so."""
    run.writer.tags.describe(tags)
    keys = {tag.key for tag in tags}
    gone = [(tag_id,) for tag_id, tag in run.catalogue.tags_starting(key_start).items() if tag.key not in keys]
    if gone:
        run.writer.sql.executemany("DELETE FROM tags WHERE id = ?", gone)
        run.writer.sql.executemany("DELETE FROM parents WHERE tag = ?", gone)
        run.writer.tags = TagWriter(run.catalogue)  # the old one remembers their ids


def _layer_of(name: str) -> str:
    return f"concepts of {name}"


def _matched(settings: Settings, name: str, path: Path, texts: list[Text]) -> list[list[str]]:
    matcher = _matcher(Library(settings).load(path, name))
    return [sorted(matcher.keys(text)) for text in texts]


def _judged(settings: Settings, documents: list[tuple[Text, Values | None]]) -> list[list[_Verdict]]:
    judge = classifier(settings)
    verdicts: dict[int, list[_Verdict]] = {}
    for meaning in (False, True):
        if not (part := [document for document in documents if (document[1] is not None) == meaning]):
            continue
        texts, vectors = zip(*part, strict=True)
        judgement = judge.judge_indexed(texts, np.array(vectors) if meaning else None)
        thresholds = judge.thresholds(meaning=meaning)
        for text, scores, chosen in zip(texts, *judgement, strict=True):
            near = np.argsort(-scores)[:_MOST_NEAR_MISSES]
            verdicts[text.number] = [
                _Verdict(judge.keys[at], scores[at], _doubt(scores[at], thresholds[at]), chosen[at])
                for at in sorted({*near[scores[near] >= WORTH_SHOWING].tolist(), *np.flatnonzero(chosen).tolist()})
            ]
    return [verdicts[text.number] for text, _ in documents]


def _doubt(score: float, threshold: float) -> float:
    """1 at the threshold, and 0 at either certainty."""
    return min(score / threshold, (1 - score) / (1 - threshold))
