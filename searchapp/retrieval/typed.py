"""The parts of a query that ask for a kind of thing: `[Jordan: PERSON]`, `type:pdf`, `category:finance`."""

from collections import Counter

import numpy as np

from searchapp.analysis import slug, stems, words
from searchapp.records import Mask
from searchapp.retrieval.view import View
from searchapp.storage.engines.queries import Words


def of_type(view: View, name: str, entity_type: str, candidates: Mask) -> Mask:
    """Where the name has this type: as read in that document, or else as voted. A person is found by part of a name."""
    wanted, found = words(name), np.zeros_like(candidates)
    mentions = view.catalogue.mentions(np.flatnonzero(candidates))
    for text in view.catalogue.texts(mentions):
        readings: dict[int, Counter[int]] = {}
        for tag, start, end, reading in mentions[text.number].tolist():
            spelled = words(text.content[start:end])
            if wanted in (spelled, spelled[spelled[:1] == ["the"] :]) or (
                entity_type == "PERSON" and set(wanted) <= set(spelled)
            ):
                readings.setdefault(tag, Counter()).update([reading] * bool(reading))
        found[text.number] = any(entity_type in _types(view, *entity) for entity in readings.items())
    return found


def _types(view: View, tag: int, readings: Counter[int]) -> list[str]:
    tag = view.taxonomy.merged.get(tag, tag)
    if readings and tag not in view.taxonomy.retyped:
        return [view.catalogue.name(reading) for reading in readings]
    return [view.tags([tag])[0].type]


def of_format(view: View, text: str, *, prefix: bool = False) -> Mask:
    """By the format's name (`type:word`) or the file's extension (`type:docx`)."""
    key = f"type:{slug(text)}"
    named = [tag_id for tag_id, tag in view.catalogue.tags_starting(key).items() if prefix or tag.key == key]
    extension = Words("field_words", (f".{slug(text)}",))
    return view.having(named) | view.match(extension)


def of_category(view: View, text: str, *, prefix: bool = False) -> Mask:
    """A category, or a concept of a curated taxonomy, by its label."""
    ids = np.array(
        [tag for start in ("category:", "concept:") for tag in view.catalogue.tags_starting(start)], np.int32
    )
    language = view.settings.language
    return view.having(
        [
            tag_id
            for tag_id, tag in zip(ids.tolist(), view.tags(ids), strict=True)
            if (
                slug(tag.label).startswith(slug(text))
                if prefix
                else stems(tag.label, language) == stems(text, language)
            )
        ]
    )
