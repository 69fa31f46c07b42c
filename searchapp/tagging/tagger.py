"""Learn once, match everywhere: what the indexer calls to tag documents. docs/tagging.md explains the method."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from searchapp.progress import Progress
from searchapp.records import Corpus, Tag, Tagging, Text
from searchapp.settings import Settings
from searchapp.tagging.entities.scheme import PLACE
from searchapp.tagging.evidence import Verdict
from searchapp.tagging.frozen import for_workers
from searchapp.tagging.knowledge import Setup
from searchapp.tagging.learning import BATCH_CHARACTERS, learn_batch
from searchapp.tagging.lexicon import NAMES, Lexicon
from searchapp.tagging.matching import tag_texts
from searchapp.tagging.models import find_model, model_name
from searchapp.tagging.rules import learning_digest, rules_digest
from searchapp.tagging.settling import settle
from searchapp.tagging.tokens import groups
from searchapp.workers import Workers, batches

_TASK_CHARACTERS = 150_000
_MOST_SEARCHES = 20_000

# A language gets its model once it makes up this share of the corpus, or this much text.
_LANGUAGE_SHARE = 0.05
_LANGUAGE_CHARACTERS = 500_000


class Tagger:
    def __init__(self, folder: Path, settings: Settings, workers: Workers, progress: Progress) -> None:
        self._folder, self._settings, self._workers, self._progress = folder, settings, workers, progress
        self._rules = rules_digest(settings)

    def learn(self, corpus: Corpus, pending: list[int], after_batch: Callable[[], None]) -> int:
        """Learns from new and changed documents, given in order of id. Returns the lexicon's version."""
        with closing(Lexicon(self._folder)) as lexicon:
            if lexicon.state.learned_under != (digest := learning_digest(self._settings)):
                lexicon.clear()
                lexicon.state.learned_under = digest
            numbers = corpus.numbers() if lexicon.state.incomplete else pending
            texts = self._progress.track(corpus.texts(numbers), "Learning terms and names", len(numbers))
            for batch in groups(_unread(texts, lexicon), lambda text: len(text.content), BATCH_CHARACTERS):
                self._note_languages(batch, lexicon)
                learn_batch(batch, lexicon, self._setup(lexicon), self._workers)
                lexicon.commit()
                after_batch()
            settle(lexicon, self._setup(lexicon))
            lexicon.state.incomplete = False
            lexicon.commit()
            return lexicon.state.version

    def outdated(self, corpus: Corpus, since: int) -> Iterable[int]:
        """The documents whose tags may differ from those that version `since` of the lexicon gave them."""
        with closing(Lexicon(self._folder)) as lexicon:
            changed = lexicon.changed_since(since, _MOST_SEARCHES)
            if not lexicon.state.all_changed <= since <= lexicon.state.version or len(changed) == _MOST_SEARCHES:
                return corpus.numbers()
            phrases = {phrase for language, key in changed for phrase in _wordings(lexicon, language, key)}
        return sorted({int(number) for phrase in phrases for number in corpus.holding(phrase)})

    def tag(self, corpus: Corpus, numbers: Iterable[int]) -> Iterator[tuple[int, Tagging]]:
        with closing(Lexicon(self._folder)) as lexicon, for_workers(self._folder, self._settings) as folder:
            setup = self._setup(lexicon)
            shares = groups(corpus.texts(numbers), lambda text: len(text.content) + 200, _TASK_CHARACTERS)
            for taggings, labels in self._workers.map(tag_texts, ((setup, folder, texts) for texts in shares)):
                lexicon.put_labels(labels)
                yield from taggings

    def describe(self, keys: Iterable[str]) -> Iterator[Tag]:
        with closing(Lexicon(self._folder)) as lexicon:
            setup = Setup(self._settings, self._rules, {})
            for batch in batches(keys, 10_000):
                verdicts = lexicon.described(batch)
                yield from (_describe(key, verdicts.get(key), setup) for key in batch)

    def _setup(self, lexicon: Lexicon) -> Setup:
        models = {code: find_model(model_name(code, self._settings), self._settings) for code in lexicon.state.modelled}
        return Setup(self._settings, self._rules, models)

    def _note_languages(self, batch: list[Text], lexicon: Lexicon) -> None:
        characters, modelled = lexicon.state.characters, lexicon.state.modelled
        for text in batch:
            characters[text.language] = characters.get(text.language, 0) + len(text.content)
        enough = min(_LANGUAGE_CHARACTERS, _LANGUAGE_SHARE * sum(characters.values()))
        for code, count in characters.items():
            wanted = count >= enough or code == self._settings.language or code in self._settings.language_models
            if wanted and code not in modelled and model_name(code, self._settings):
                modelled.append(code)


def _unread(texts: Iterable[Text], lexicon: Lexicon) -> Iterator[Text]:
    """Each different content once. It counts as read when its batch is committed."""
    for text in texts:
        known = lexicon.has_read(text.digest)
        lexicon.remember(text.id, text.digest)
        if not known:
            yield text._replace(content=text.content[:BATCH_CHARACTERS])


def _wordings(lexicon: Lexicon, language: str, key: str) -> set[str]:
    """Phrases that between them find every document where this verdict can apply."""
    if language != NAMES:
        return {key, *lexicon.phrases.get(language, key).spellings}
    words = key.split("-")
    # A surname also finds "Ruiz, Ana" and "Ana M. Ruiz".
    return {key, *lexicon.names.get(NAMES, key).spellings, *([f"{words[1]} {words[0]}"] if len(words) == 2 else [])}


def _describe(key: str, verdict: Verdict | None, setup: Setup) -> Tag:
    knowledge = setup.knowledge
    if listed := knowledge.lists.tags.get(key):
        return listed
    kind, _, name = key.partition(":")
    verdict = verdict or Verdict(key, name.replace("-", " "))
    if kind == "term":
        return Tag(key, "terms" if verdict.score else "words", verdict.label, score=verdict.score)
    if verdict.type in (PLACE, "") and (place := knowledge.places.get(name)):
        parents = (f"entity:{knowledge.places[place.parent].key}",) if place.parent else ()
        return Tag(key, knowledge.scheme.facet_of(PLACE), place.name, parents, PLACE, verdict.score)
    facet = knowledge.scheme.facet_of(verdict.type) or "words"
    return Tag(key, facet, verdict.label, type=verdict.type, score=verdict.score)
