"""One document in full, and every document in brief."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from searchapp.records import TITLE_BREAK, Section
from searchapp.retrieval.hits import Reference, others
from searchapp.retrieval.view import View
from searchapp.storage import elements
from searchapp.storage.documents import Document


@dataclass(slots=True)
class DocumentTag:
    key: str
    facet: str
    label: str
    type: str
    mentions: list[str]
    """Its spellings in this document."""
    offsets: list[tuple[int, int]]
    """Where they stand in the text."""


@dataclass
class DocumentView(Reference):
    name: str
    format: str
    author: str
    language: str
    problem: str
    text: str
    sections: list[Section]
    fields: dict[str, list[str]]
    tags: list[DocumentTag]
    container: Reference | None
    members: list[Reference]
    copies: list[Reference]
    versions: list[Reference]


def show(view: View, document_id: str) -> DocumentView:
    document = view.document(document_id)
    content = view.catalogue.content(document)
    family = [] if document.record else view.catalogue.documents_of(document.file)
    family = [other for other in family if view.readable[other.number] and other != document]
    copies, versions = others(view, document)
    return DocumentView(
        id=document.id,
        title=document.title,
        path=document.path,
        trail=document.trail,
        date=document.date,
        name=document.name,
        format=document.format,
        author=document.author,
        language=document.language,
        problem=f"{document.reason}: {document.detail}" if document.reason else "",
        text=content.text,
        sections=content.sections,
        fields=content.fields,
        tags=_tags(view, document, content.text),
        container=next((Reference.to(other) for other in family if other.members == content.member[:-1]), None),
        members=[Reference.to(other) for other in family if other.members and other.members[:-1] == content.member],
        copies=copies,
        versions=versions,
    )


def export(view: View) -> Iterator[dict[str, object]]:
    """In order of id."""
    for number in view.catalogue.column("SELECT number FROM documents ORDER BY id"):
        if view.readable[number]:
            [document] = view.catalogue.documents([number])
            tags = sorted(view.tags(_own_tags(view, number)))
            listed = [{"key": tag.key, "facet": tag.facet, "label": tag.label, "type": tag.type} for tag in tags]
            yield {"id": document.id, "path": document.path, "tags": listed}


def _own_tags(view: View, number: int) -> list[int]:
    """Without the broader places and shared words that they imply."""
    taxonomy, given = view.taxonomy, view.generation.given
    own = {
        taxonomy.merged.get(tag, tag)
        for tag in (*given.named.row(number).tolist(), *given.aliased.row(number).tolist())
    }
    held = view.nameable(taxonomy.table.by_document.row(number))
    implied = set(taxonomy.table.parents.gather(held)[0].tolist()) - own
    held = held[taxonomy.table.facet[held] != taxonomy.codes.get(elements.FACET, -1)]
    return [tag for tag in held.tolist() if tag not in implied]


def _tags(view: View, document: Document, text: str) -> list[DocumentTag]:
    heading = document.title + TITLE_BREAK
    content, places = heading + text, defaultdict(list)
    for tag, start, end, _ in (
        view.catalogue.mentions([document.number]).get(document.number, np.zeros((0, 4), np.int32)).tolist()
    ):
        places[view.taxonomy.merged.get(tag, tag)].append((start, end))
    ids = _own_tags(view, document.number)
    tags = [
        DocumentTag(
            tag.key,
            tag.facet,
            tag.label,
            tag.type,
            list(dict.fromkeys(" ".join(content[a:b].split()) for a, b in places[tag_id] if tag.facet != "sensitive")),
            [(start - len(heading), end - len(heading)) for start, end in places[tag_id] if start >= len(heading)],
        )
        for tag_id, tag in zip(ids, view.tags(ids), strict=True)
    ]
    return sorted(tags, key=lambda tag: (tag.facet, -len(tag.offsets), tag.key))
