"""The documents that come first whatever their score: those that curators pinned, and those that the query names."""

from pathlib import PurePosixPath

from searchapp.analysis import stems, words
from searchapp.records import Mask
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.tree import Phrase
from searchapp.retrieval.view import View
from searchapp.storage.curation import Action
from searchapp.storage.documents import RETIRED, Document
from searchapp.storage.engines.queries import Boolean

_LONGEST_TITLE = 60  # words
_TITLES_READ = 30
_MOST_NAMED = 10


def pinned(view: View, query: str) -> list[int]:
    """The latest first. A pin holds for the same words in any order, case or inflection."""
    pins = [edit for edit in reversed(view.taxonomy.edits) if edit.action is Action.PIN]
    asked = pins and _pin_key(view, query)
    documents = (view.catalogue.document(pin.value) for pin in pins if _pin_key(view, pin.subject) == asked)
    return list(dict.fromkeys(one.number for one in documents if one and view.readable[one.number]))


def _pin_key(view: View, query: str) -> list[str]:
    return sorted(stems(query, view.settings.language)) or [query.strip()]


def named(view: View, matcher: Matcher, query: str, matches: Mask) -> list[int]:
    """Those with the query as their title or file name, or failing that as their name without its extension.

    A title may look like syntax ("Leave -Annual"), so one that is typed to the letter need not be among the matches.
    """
    asked, typed = words(query), query.casefold().split()
    if not 0 < len(asked) <= _LONGEST_TITLE:
        return []
    # BM25 puts the shortest titles with these words first.
    fields = (tuple(matcher.query(Phrase(word, field)) for word in sorted(set(asked))) for field in ("title", "name"))
    holding = Boolean(should=tuple(Boolean(must=field) for field in fields))
    documents = view.catalogue.documents(view.rank(holding, view.readable, _TITLES_READ).numbers)
    has_successor = any(one.prominence >= 0 and set(asked) <= set(words(one.title)) for one in documents)

    def closeness(document: Document) -> int:
        is_match = matches[document.number]
        if document.name.casefold().split() == typed:
            return 3
        # A redirect at least says where its subject went.
        if document.prominence < 0 and (has_successor or document.prominence == RETIRED or len(asked) == 1):
            return 0
        if document.title.casefold().split() == typed:
            return 3
        if is_match and asked in (words(document.title), words(document.name)):
            return 2
        # One word is a subject sooner than a name.
        return int(is_match and len(asked) > 1 and asked == words(PurePosixPath(document.name).stem))

    found = {document.number: closeness(document) for document in documents}
    best = max(found.values(), default=0)
    return [number for number, close in found.items() if close == best > 0][:_MOST_NAMED]
