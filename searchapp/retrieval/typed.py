"""The parts of a query that ask for a kind of thing: `[Jordan: PERSON]`, `type:pdf`, `category:finance`."""

import numpy as np

from searchapp.analysis import slug, stems, words
from searchapp.records import Mask, Numbers
from searchapp.retrieval.labels import maybe_labelled, spellings
from searchapp.retrieval.relations import same_tags
from searchapp.retrieval.view import View
from searchapp.storage.elements import elements
from searchapp.storage.engines.queries import Words
from searchapp.storage.lists import distinct, owners

_DOCUMENTS_READ = 30


def of_type(view: View, name: str, entity_type: str, written: Mask) -> Mask:
    """Where the name has this type: as read in that document, or else as voted. `written` is where its words are."""
    found = np.zeros_like(written)
    for tag in tags_named(view, name, written, in_part=entity_type == "PERSON"):
        holders = view.having([tag])
        is_voted = view.tags([tag])[0].type == entity_type
        numbers, readings = _readings(view, tag, holders)
        agreeing = [one for one in distinct(readings)[0].tolist() if view.catalogue.name(one) == entity_type]
        found[numbers[np.isin(readings, agreeing)]] = True
        if is_voted:
            holders[numbers] = False
            found |= holders
    # A full name finds "Mr Whitlock" too, but half of one should not find the other half.
    return found & written if entity_type == "PERSON" and len(words(name)) == 1 else found


def tags_named(view: View, name: str, written: Mask, *, in_part: bool = False) -> list[int]:
    """The visible terms and entities that go by a name, in their label or in the first documents that have it."""
    wanted = _core(name)

    def is_named(spelling: str) -> bool:
        return set(wanted) <= set(_core(spelling)) if in_part else wanted == _core(spelling)

    labelled = maybe_labelled(view, " ".join(words(name)).removeprefix("the ")).tolist()
    tags = zip(labelled, view.tags(labelled), strict=True)
    ids = [view.taxonomy.merged.get(one, one) for one, tag in tags if is_named(tag.label) and _is_mentioned(tag.key)]
    read = spellings(view, np.flatnonzero(written)[:_DOCUMENTS_READ], lambda rows: rows[:, 2] - rows[:, 1] <= len(name))
    found = distinct(np.array(ids + [tag for tag, spelling in read if is_named(spelling)], np.int32))[0]
    return list(found[view.visible(found)].tolist())


def _is_mentioned(key: str) -> bool:
    return key.startswith(("entity:", "term:"))


def _core(name: str) -> list[str]:
    """Without "the" and "Ltd", but with its numbers and initials."""
    return elements(name) + [word for word in words(name) if len(word) == 1 or word.isdigit()] or words(name)


def _readings(view: View, tag: int, holders: Mask) -> tuple[Numbers, Numbers]:
    """The document and the type of each place where a type was read. A curator's word overrules them all."""
    mentions = {} if tag in view.taxonomy.retyped else view.catalogue.mentions(np.flatnonzero(holders))
    rows = np.concatenate([np.zeros((0, 4), np.int32), *mentions.values()])
    numbers = np.fromiter(mentions, np.int32)[owners(np.fromiter(map(len, mentions.values()), np.int64))]
    is_read = np.isin(rows[:, 0], same_tags(view, tag)) & (rows[:, 3] != 0)
    return numbers[is_read], rows[is_read, 3]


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
    ids, language = view.nameable(ids), view.settings.language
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
