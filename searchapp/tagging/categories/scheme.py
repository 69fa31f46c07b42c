"""Which categories there are before any training: the user's scheme, or else the starter scheme."""

from pathlib import Path

from searchapp.records import Tag
from searchapp.resources import bundled
from searchapp.settings import Settings
from searchapp.tagging.categories.examples import ExampleSets
from searchapp.tagging.vocabularies.library import CATEGORIES, Library, stamp
from searchapp.tagging.vocabularies.scheme import Concept, Scheme

KEY_START = "category:"


def key_of(name: str) -> str:
    return KEY_START + name


def scheme_file(settings: Settings, has_examples: bool | None = None) -> Path | None:
    """The starter scheme gives way to categories of the user's own, whether described or trained."""
    own = Library(settings).files().get(CATEGORIES)
    has_examples = ExampleSets(settings).exist() if has_examples is None else has_examples
    return own or (None if has_examples else bundled("taxonomies") / f"{CATEGORIES}.yaml")


def category_scheme(settings: Settings, *, has_examples: bool | None = None) -> Scheme:
    file = scheme_file(settings, has_examples)
    return Library(settings).load(file, CATEGORIES) if file else Scheme(CATEGORIES, {})


def tag_of(name: str, concept: Concept, language: str) -> Tag:
    return Tag(key_of(name), CATEGORIES, concept.label(language), tuple(map(key_of, concept.parents)))


def model_file(settings: Settings) -> Path:
    return ExampleSets(settings).folder / "model.npz"


def revision(settings: Settings) -> str:
    """Changes with anything that changes documents' categories, and costs a few `stat` calls."""
    meaning = settings.meaning_model if settings.meaning else ""
    return "|".join((stamp(scheme_file(settings)), stamp(model_file(settings)), settings.language, meaning))
