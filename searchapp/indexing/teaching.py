"""Training the stored categories from examples, curators' clicks and the index, and relabelling the index."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from searchapp.content.sources import Sources
from searchapp.errors import NotFoundError, SearchappError, UnavailableError
from searchapp.indexing.examples import RecordReader, from_folders
from searchapp.indexing.labelling import relabel
from searchapp.progress import Progress
from searchapp.records import Text
from searchapp.settings import Settings
from searchapp.storage.builds import Builds, NoIndexError
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.curation import Curation
from searchapp.storage.kept import make_private_folder
from searchapp.storage.snapshots import Snapshots
from searchapp.tagging.categories.classifier import load_model
from searchapp.tagging.categories.examples import Example, ExampleSets, Sets, pooled
from searchapp.tagging.categories.model import Model
from searchapp.tagging.categories.recipe import Recipe
from searchapp.tagging.categories.scheme import KEY_START, category_scheme, model_file
from searchapp.tagging.categories.syllabus import Syllabus
from searchapp.tagging.categories.texts import detached
from searchapp.tagging.categories.vectors import remembered_vectors, stored_vector
from searchapp.tagging.categories.weighting import Values

# The kernel has seen enough by then, and training stays within a gigabyte or two.
_MOST_DOCUMENTS = 25_000
_MOST_CHARACTERS = 40_000_000


class Report(NamedTuple):
    trained: list[str]
    """The labels of the categories that were trained this time."""
    categories: int
    examples: int
    single_label: bool
    notes: list[str]


def train_from_file(settings: Settings, path: Path, progress: Progress, **choices: str | int) -> Report:
    """The file's examples replace those that it gave before, and join those of other files.

    `choices` are fields of `Recipe`; the others stay as they were.
    """
    with _teacher(settings, progress) as teacher:
        reader = RecordReader(settings, teacher.catalogue)
        examples = reader.examples(path)
        teacher.notes += reader.notes
        return teacher.teach(teacher.sets | {str(path.resolve()): examples}, choices)


def train_from_folders(
    settings: Settings, root: Path | None, depth: int, progress: Progress, **choices: str | int
) -> Report:
    """Each folder under `root`, or else under each source, becomes a category."""
    with _teacher(settings, progress) as teacher:
        if not teacher.catalogue:
            raise NoIndexError(settings)
        roots = [root.resolve()] if root else [Path(source.path) for source in Sources(settings).all()]
        sets = {str(one): examples for one in roots if (examples := from_folders(teacher.catalogue, one, depth))}
        if not sets:
            where = root or "the sources"
            raise SearchappError(f"No folder under {where} holds two indexed files. Index it, or name another.")
        return teacher.teach(teacher.sets | sets, choices)


def train_again(settings: Settings, progress: Progress, forget: Path | None = None, **choices: str | int) -> Report:
    """Every category, from the stored examples and the index as it is now."""
    with _teacher(settings, progress) as teacher:
        sets = dict(teacher.sets)
        if forget and sets.pop(str(forget.resolve()), None) is None:
            raise NotFoundError(f"No examples came from {forget}. They came from: {', '.join(sets) or 'nowhere yet'}.")
        if not (sets or forget or teacher.verdicts()):
            raise SearchappError("There are no examples yet. Name a labelled file, or use --from-folders.")
        return teacher.teach(sets, choices, afresh=True)


def train_from_clicks(settings: Settings, progress: Progress | None = None) -> Report:
    """Only the categories whose accepted or rejected documents have changed."""
    with _teacher(settings, progress or Progress()) as teacher:
        return teacher.teach(teacher.sets, {}, only_changes=True)


@contextmanager
def published_catalogue(settings: Settings) -> Iterator[Catalogue | None]:
    if not Builds(settings).current():
        yield None
        return
    with Snapshots(settings).pin() as snapshot:
        yield snapshot.catalogue


class Material:
    """The index's part in training: unlabelled documents, and the meaning vectors that it has already."""

    def __init__(self, settings: Settings, catalogue: Catalogue | None, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self.corpus: list[Text] = []
        self._vectors: dict[str, Values] = {}
        room = _MOST_CHARACTERS
        # In order of digest, which makes any first part a random sample.
        query = "SELECT min(number) FROM documents WHERE reason = '' GROUP BY digest LIMIT ?"
        for text in catalogue.texts(catalogue.column(query, _MOST_DOCUMENTS)) if catalogue else ():
            self.corpus.append(own := detached(text))
            if catalogue and (vector := stored_vector(settings, catalogue, text.number)) is not None:
                self._vectors[own.digest] = vector
            if (room := room - len(own.content)) < 0:
                break

    def vectors(self, needed: Sequence[Text]) -> dict[str, Values]:
        """The index's, and new ones for the needed texts that it lacks."""
        missing = [text for text in needed if text.digest not in self._vectors]
        return self._vectors | remembered_vectors(self._settings, missing, self._progress)


class _Teacher:
    def __init__(self, settings: Settings, catalogue: Catalogue | None, progress: Progress) -> None:
        self._settings, self.catalogue, self._progress = settings, catalogue, progress
        self.sets: dict[str, list[Example]] = ExampleSets(settings).read()
        self.notes: list[str] = []

    def verdicts(self) -> dict[str, dict[Text, bool]]:
        found: dict[str, dict[Text, bool]] = {}
        for (key, document_id), accepted in Curation(self._settings).verdicts().items():
            if key.startswith(KEY_START) and self.catalogue and (document := self.catalogue.document(document_id)):
                [text] = self.catalogue.texts([document.number])
                found.setdefault(key.removeprefix(KEY_START), {})[detached(text)] = accepted
        return found

    def teach(
        self, sets: Sets, choices: dict[str, str | int], *, afresh: bool = False, only_changes: bool = False
    ) -> Report:
        concepts = category_scheme(self._settings, has_examples=bool(sets)).concepts
        syllabus, stored = Syllabus(pooled(sets), concepts, self.verdicts()), self._stored_model()
        recipe = (stored.space.recipe if stored else Recipe())._replace(**choices)  # type: ignore[arg-type]
        changed = syllabus.outdated(stored)
        is_same = stored and not changed and len(stored.categories) == len(syllabus.subjects)
        model = stored if syllabus.subjects else None
        if syllabus.subjects and not (only_changes and is_same):
            meaning = self._settings.meaning_model if self._settings.meaning else ""
            keeps = stored and (stored.space.recipe, stored.facts.meaning_model) == (recipe, meaning) and not afresh
            previous = stored if stored and keeps and (only_changes or _is_addition(syllabus, stored)) else None
            model, previous = self._train(syllabus, recipe, previous)
            changed = syllabus.outdated(previous)
        # The examples go first: whatever happens next, the model can be made again from them.
        if sets != self.sets:
            ExampleSets(self._settings).write(sets)
        if not model:
            model_file(self._settings).unlink(missing_ok=True)
        elif model is not stored:
            model.save(model_file(self._settings))
        trained = [subject.label or subject.concept.label(self._settings.language) for subject in changed]
        return Report(trained, len(syllabus.subjects), len(syllabus.examples), syllabus.exclusive, self.notes)

    def _train(self, syllabus: Syllabus, recipe: Recipe, previous: Model | None) -> tuple[Model, Model | None]:
        from searchapp.tagging.categories.training import train

        material, vectors = Material(self._settings, self.catalogue, self._progress), {}
        judged = [text for subject in syllabus.subjects.values() for text in subject.verdicts]
        try:
            if self._settings.meaning:
                vectors = material.vectors([example.text for example in syllabus.examples] + judged)
        except UnavailableError as error:
            self.notes.append(f"Trained on words alone. {error}")
            previous = None
        model = train(
            syllabus,
            recipe,
            corpus=material.corpus,
            vectors=vectors,
            meaning_model=self._settings.meaning_model,
            previous=previous,
            progress=self._progress,
        )
        return model, previous

    def _stored_model(self) -> Model | None:
        try:
            return load_model(self._settings)
        except UnavailableError:  # damaged, and about to be replaced
            return None


def _is_addition(syllabus: Syllabus, stored: Model) -> bool:
    """Else everything is trained afresh: nothing changed, so that is what is meant; or the old space is outgrown."""
    is_outgrown = len(syllabus.examples) > 2 * stored.facts.first_examples + 100
    kept = set(stored.categories) & set(map(syllabus.record, syllabus.subjects.values()))
    return any(category.label for category in kept) and bool(syllabus.outdated(stored)) and not is_outgrown


@contextmanager
def _teacher(settings: Settings, progress: Progress) -> Iterator[_Teacher]:
    """One trainer at a time. When it is done the index is relabelled, and what could not be joins its notes."""
    make_private_folder(settings.data)
    make_private_folder(folder := ExampleSets(settings).folder)
    with FileLock(folder / "training.lock"):
        with published_catalogue(settings) as catalogue:
            yield (teacher := _Teacher(settings, catalogue, progress))
        teacher.notes += relabel(settings, progress)
