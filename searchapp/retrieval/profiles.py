"""What is known of terms and entities."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from searchapp.analysis import slug, words
from searchapp.errors import NotFoundError
from searchapp.records import Numbers
from searchapp.retrieval.facets.nodes import Evidence
from searchapp.retrieval.facets.tally import Tally
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.quotes import sentence_around
from searchapp.retrieval.relations import Stated, evidence, holders, same_tags, stated, wider_neighbours
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.view import View
from searchapp.storage import elements
from searchapp.storage.catalogue import Mentions
from searchapp.storage.lists import count_within

_DOCUMENTS_READ = 200
_CHARACTERS_READ = 2_000_000
_DOCUMENTS_POLLED = 5_000  # the model reads a name in only a few of its documents
_SECRET = "sensitive"  # a card number is a spelling of the tag "card number", and no label
_TERMS_COMPARED = 500
_MOST_RELATED = 12
_MOST_STATED = 40
_MOST_EVIDENCE = 3


@dataclass(slots=True)
class Term:
    key: str
    label: str
    variants: list[str]
    """Most common first."""
    documents: int
    score: float


@dataclass(slots=True)
class Link:
    key: str
    label: str
    weight: float = 1.0
    via: str = ""
    """The shared word, or the term through which a neighbour of a neighbour was reached."""


@dataclass(slots=True)
class Relation:
    subject: Link
    relation: str
    object: Link
    documents: int
    evidence: list[Evidence]


@dataclass(slots=True)
class Vote:
    type: str
    mentions: int
    spelling: str
    """As the evidence has it."""
    evidence: Evidence


@dataclass(slots=True)
class Profile(Term):
    facet: str
    type: str
    votes: list[Vote]
    broader: list[Link]
    narrower: list[Link]
    conceptual: list[Link]
    contextual: list[Link]
    syntagmatic: list[Relation]


def best_terms(view: View, limit: int) -> list[Term]:
    table = view.taxonomy.table
    ids = np.flatnonzero(table.facet == view.taxonomy.codes.get("terms", -1)).astype(np.int32)
    ids = ids[view.visible(ids)]
    ids = ids[np.lexsort((-table.frequency[ids], -table.score[ids]))][:limit]
    counts = Tally(view, view.readable).counts(ids).tolist()
    return [
        Term(tag.key, tag.label, _spellings(view, tag_id), count, round(tag.score, 4))
        for tag_id, tag, count in zip(ids.tolist(), view.tags(ids), counts, strict=True)
    ]


def tag_named(view: View, text: str) -> int:
    """By its key, or by any of its spellings."""
    keys = text, f"entity:{slug(text)}", f"term:{slug(text)}", "term:" + "-".join(map(elements.singular, words(text)))
    if found := [tag for tag in map(view.tag_id, keys) if tag]:
        return max(found, key=lambda tag: len(holders(view, tag, 1000)))
    spelled, wanted, unread = Counter[int](), words(text), _CHARACTERS_READ
    numbers = np.flatnonzero(Matcher(view).mask(Phrase(text)) if wanted else [])
    mentions = view.catalogue.mentions(numbers[:_DOCUMENTS_READ])
    for document in view.catalogue.texts(mentions):
        seen = {(tag, document.content[start:end]) for tag, start, end, _ in mentions[document.number].tolist()}
        spelled.update(tag for tag, spelling in sorted(seen) if words(spelling) == wanted)
        if (unread := unread - len(document.content)) < 0:
            break
    for tag in view.tags(tag for tag, _ in spelled.most_common()):
        if tag_id := view.tag_id(tag.key):
            return tag_id
    raise NotFoundError("No term or entity is spelled so. Search for its words instead.")


def profile(view: View, tag_id: int) -> Profile:
    [tag], table = view.tags([tag_id]), view.taxonomy.table
    statements = stated(view, [tag_id])
    kinds = [one for one in statements if one.relation in ("is-a", "part-of")]
    broader = [*table.parents.row(tag_id).tolist(), *(one.object for one in kinds if one.subject == tag_id)]
    narrower = [*table.children.row(tag_id).tolist(), *(one.subject for one in kinds if one.object == tag_id)]
    shorter, longer = _same_ending(view, tag_id)
    broader, narrower = broader + shorter, narrower + longer
    return Profile(
        key=tag.key,
        label=tag.label,
        variants=_spellings(view, tag_id),
        documents=Tally(view, view.having([tag_id])).total,
        score=round(tag.score, 4),
        facet=tag.facet,
        type=tag.type,
        votes=votes(view, tag_id),
        broader=_links(view, broader),
        narrower=_links(view, narrower),
        conceptual=_siblings(view, tag_id, {tag_id, *broader, *narrower}),
        contextual=[
            _link(view, one.tag, round(one.weight, 3), view.tags([one.via])[0].label if one.via else "")
            for one in wider_neighbours(view, tag_id, _MOST_RELATED)
        ],
        syntagmatic=_relations(view, statements),
    )


def _link(view: View, tag_id: int, weight: float = 1.0, via: str = "") -> Link:
    [tag] = view.tags([tag_id])
    return Link(tag.key, tag.label, weight, via)


def _links(view: View, ids: list[int], via: str = "") -> list[Link]:
    """The commonest of those that the reader may know of."""
    known = np.unique(np.array(ids, np.int32))
    known = known[view.visible(known)]
    order = np.argsort(-count_within(view.taxonomy.table.by_tag, known, view.readable), kind="stable")
    return [_link(view, tag, via=via) for tag in known[order[:_MOST_RELATED]].tolist()]


def _same_ending(view: View, tag_id: int) -> tuple[list[int], list[int]]:
    """The shorter and the longer terms that end alike: "sick leave" is between "leave" and "paid sick leave"."""
    table, code = view.taxonomy.table, view.taxonomy.codes.get("terms")
    own, is_term = table.elements.row(tag_id).tolist(), table.facet[tag_id] == code
    if not is_term and view.tags([tag_id])[0].facet != elements.FACET:
        return [], []

    def is_plain(term: int) -> bool:
        """Not like "conflict of interest", which is no kind of interest."""
        return len(words(view.tags([term])[0].label)) == len(table.elements.row(term))

    if is_term and not (own and is_plain(tag_id)):
        return [], []
    own = own or [tag_id]
    sharing = table.sharing(own[-1])
    sharing = sharing[table.facet[sharing] == code]
    commonest = sharing[np.argsort(-table.frequency[sharing], kind="stable")[:_TERMS_COMPARED]]
    others = {term: table.elements.row(term).tolist() for term in commonest.tolist() if term != tag_id}
    shorter = [term for term, held in others.items() if len(held) < len(own) and own[-len(held) :] == held]
    longer = [term for term, held in others.items() if len(held) > len(own) and held[-len(own) :] == own]
    head = own[-1:] if is_term and view.taxonomy.may_group[own[-1]] else []
    return [*filter(is_plain, shorter), *head], list(filter(is_plain, longer))


def _siblings(view: View, tag_id: int, placed: set[int]) -> list[Link]:
    table = view.taxonomy.table
    own = view.nameable(table.elements.row(tag_id)).tolist()
    shared = own or [view.tag_id(f"element:{slug(view.tags([tag_id])[0].label)}")]
    found: dict[str, Link] = {}
    for element in reversed(list(filter(None, shared))):
        others = [other for other in table.sharing(element).tolist() if other not in placed]
        for link in _links(view, others, view.tags([element])[0].label)[: _MOST_RELATED // len(shared)]:
            found.setdefault(link.key, link)
    return list(found.values())


def votes(view: View, tag_id: int) -> list[Vote]:
    """The types that the model read it as, the commonest first."""
    [tag] = view.tags([tag_id])
    if tag.facet == _SECRET or not tag.key.startswith(("entity:", "term:")):
        return []
    numbers, rows = _mentions(view, holders(view, tag_id, _DOCUMENTS_POLLED))
    voting = np.flatnonzero(rows[:, 3] > 0)
    voting = voting[np.isin(rows[voting, 0], same_tags(view, tag_id))]
    found = []
    for reading, count in Counter(rows[voting, 3].tolist()).most_common():
        first = voting[rows[voting, 3] == reading][0]
        [text], (_, start, end, _) = view.catalogue.texts([numbers[first]]), rows[first].tolist()
        [document] = view.catalogue.documents([text.number])
        quoted = Evidence(sentence_around(text.content, start, end), document.id, document.title)
        found.append(Vote(view.catalogue.name(reading), count, " ".join(text.content[start:end].split()), quoted))
    return found


def _mentions(view: View, numbers: Numbers) -> tuple[Numbers, Mentions]:
    """All those of some documents, and the document of each."""
    found = view.catalogue.mentions(numbers)
    owners = np.repeat(np.fromiter(found, np.int32), [len(rows) for rows in found.values()])
    return owners, np.concatenate([np.zeros((0, 4), np.int32), *found.values()])


def _spellings(view: View, tag_id: int) -> list[str]:
    if view.tags([tag_id])[0].facet == _SECRET:
        return []
    numbers, rows = _mentions(view, holders(view, tag_id, _DOCUMENTS_READ))
    is_own = np.isin(rows[:, 0], same_tags(view, tag_id))
    places = defaultdict(list)
    for number, (_, start, end, _) in zip(numbers[is_own].tolist(), rows[is_own].tolist(), strict=True):
        places[number].append(slice(start, end))
    counts, unread = Counter[str](), _CHARACTERS_READ
    for text in view.catalogue.texts(places):
        counts.update(" ".join(text.content[place].split()) for place in places[text.number])
        if (unread := unread - len(text.content)) < 0:
            break
    return [spelling for spelling, _ in counts.most_common()]


def _relations(view: View, statements: list[Stated]) -> list[Relation]:
    grouped: dict[tuple[int, str, int], dict[int, Stated]] = defaultdict(dict)
    for one in statements:
        grouped[one.subject, one.relation, one.object].setdefault(one.number, one)
    return [
        Relation(
            _link(view, subject),
            relation,
            _link(view, broader),
            len(seen),
            [evidence(view, one) for one in list(seen.values())[:_MOST_EVIDENCE]],
        )
        for (subject, relation, broader), seen in sorted(grouped.items(), key=lambda item: -len(item[1]))[:_MOST_STATED]
    ]
