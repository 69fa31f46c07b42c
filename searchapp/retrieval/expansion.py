"""Other ways to say what was typed: curators' synonyms, and acronyms as readable documents define them."""

import re

import numpy as np

from searchapp.analysis import stems, words
from searchapp.retrieval import tree
from searchapp.retrieval.matching import Matcher
from searchapp.retrieval.tree import Phrase, Tree
from searchapp.retrieval.usage import commonness
from searchapp.retrieval.view import View
from searchapp.retrieval.wording import Wording
from searchapp.storage.curation import Action

_LONGEST_ACRONYM = 6
_MOST_ACRONYMS = 3
_ORDINARY = 4.0  # on the Zipf scale: a commoner word is an acronym only in capitals
_DOCUMENTS_READ = 20
_LONGEST_NAME = 120


def with_synonyms(view: View, parsed: Tree) -> Tree:
    """Each run of bare words that has synonyms becomes a choice among them. A synonym works both ways."""
    language = view.settings.language
    others: dict[tuple[str, ...], list[str]] = {}
    for edit in view.taxonomy.edits:
        if edit.action is Action.SYNONYM and words(edit.subject) and words(edit.value):
            for one, other in (edit.subject, edit.value), (edit.value, edit.subject):
                others.setdefault(tuple(stems(one, language)), []).append(other)
    return _expanded(parsed, others, language) if others else parsed


def _expanded(node: Tree, others: dict[tuple[str, ...], list[str]], language: str) -> Tree:
    if isinstance(node, tree.Or):
        return tree.Or(tuple(_expanded(part, others, language) for part in node.parts))
    parts, done, longest = list(tree.conjuncts(node)), [], max(map(len, others))
    while parts:
        run: tuple[str, ...] = ()
        size, found = 1, []
        for place, part in enumerate(parts[:longest], 1):
            if not tree.is_bare(part):
                break
            run += tuple(stems(part.text, language))
            if run in others:
                size, found = place, others[run]
        if found:
            done.append(tree.Or((tree.And(tuple(parts[:size])), *map(Phrase, found))))
        else:
            done.append(_expanded(parts[0], others, language) if isinstance(parts[0], tree.Or) else parts[0])  # type: ignore[arg-type]
        del parts[:size]
    return tree.And(tuple(done))


def acronym_forms(wording: Wording, matcher: Matcher) -> list[str]:
    """The full names of the query's acronyms, or the acronym of a query that is a full name."""
    view = wording.view
    typed = [text.strip("?!.,;") for text in dict.fromkeys(wording.loose)]
    short = [text for text in typed if _may_be_acronym(view, text, wording.is_long)][:_MOST_ACRONYMS]
    names = [_full_name(wording, matcher, text.upper()) for text in short]
    return list(filter(None, [*names, _acronym(wording, matcher)]))


def _may_be_acronym(view: View, text: str, is_long: bool) -> bool:
    if not (text.isalpha() and 2 <= len(text) <= _LONGEST_ACRONYM):
        return False
    return text.isupper() or (not is_long and commonness(view, text.lower()) < _ORDINARY)


def _full_name(wording: Wording, matcher: Matcher, acronym: str) -> str:
    view = wording.view
    for text in view.catalogue.texts(view.rank(matcher.query(Phrase(acronym)), view.readable, _DOCUMENTS_READ).numbers):
        if defined := re.search(rf"\({re.escape(acronym)}s?\)", text.content):
            before = re.findall(r"[^\W_]+", text.content[max(0, defined.start() - _LONGEST_NAME) : defined.start()])
            for size in range(2, min(len(before), 2 * len(acronym)) + 1):
                if acronym.lower() in _initials([word.lower() for word in before[-size:]], wording.fillers):
                    return " ".join(before[-size:])
    return ""


def _acronym(wording: Wording, matcher: Matcher) -> str:
    """Brackets are not indexed, so a definition is the name followed by its initials."""
    name = words(" ".join(wording.loose))
    if 2 <= len(name) <= _LONGEST_ACRONYM + 2:
        for initials in sorted(_initials(name, wording.fillers) - wording.fillers):
            query = matcher.query(Phrase(" ".join([*name, initials])))
            if len(initials) > 1 and np.size(wording.view.rank(query, wording.view.readable, 1).numbers):
                return initials.upper()
    return ""


def _initials(name: list[str], fillers: frozenset[str]) -> set[str]:
    """With and without those of "of" and "and"."""
    return {"".join(word[0] for word in name if word not in skipped) for skipped in (fillers, ())}
