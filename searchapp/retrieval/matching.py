"""Which documents a query tree matches: words by the engine, all else by tags and columns."""

from collections import defaultdict
from functools import cache, partial, reduce

import numpy as np

from searchapp.analysis import stems_in_each, words
from searchapp.records import Mask
from searchapp.retrieval import tree
from searchapp.retrieval.parser import parse
from searchapp.retrieval.ranges import in_range, is_period
from searchapp.retrieval.tree import Tree
from searchapp.retrieval.typed import of_category, of_format, of_type
from searchapp.retrieval.view import View
from searchapp.storage.arrays import FIELD
from searchapp.storage.engines.protocol import Found
from searchapp.storage.engines.queries import Boolean, Boost, Field, Fuzzy, Prefix, Query, Words

_BUILT_IN_FIELDS = ("title", "name", "path", "author", "type", "category", "date", "text")
_OWN_FIELDS: dict[str, Field] = {"": "text", "text": "text", "title": "title", "name": "name"}
_TAG_FIELDS = {"type": of_format, "category": of_category}


class Matcher:
    def __init__(self, view: View, languages: list[str] | None = None) -> None:
        self._view = view
        self._manifest = view.generation.manifest
        self._languages = languages or self._manifest.languages or ["en"]

    def among(self, documents: Mask) -> "Matcher":
        """One that is right for these documents only. Without the languages that they lack, its queries are smaller."""
        main, *others = self._languages
        if not others:
            return self
        written_in = self._view.taxonomy.written_in
        return Matcher(self._view, [main, *(one for one in others if documents.take(written_in[one]).any())])

    def parse(self, text: str) -> Tree:
        typed = text.casefold()
        fields = [field for field in self._manifest.fields if f"{field.casefold()}:" in typed and self._knows_of(field)]
        return parse(text, (*_BUILT_IN_FIELDS, *fields), self._type_named)

    def mask(self, node: Tree) -> Mask:
        """The readable documents that match."""
        view = self._view
        if node == tree.EVERYTHING:
            return view.readable
        if (query := self._textual(node)) is not None:
            return view.match(query)
        match node:
            case tree.And(parts):
                return reduce(np.logical_and, map(self.mask, parts))
            case tree.Or(parts):
                return reduce(np.logical_or, map(self.mask, parts), np.zeros_like(view.readable))
            case tree.Not(part):
                return view.readable & ~self.mask(part)
            case tree.Range():
                return in_range(view, node)
            case tree.Typed(name, entity_type):
                return of_type(view, name, entity_type, self.mask(tree.Phrase(name)))
            case tree.Phrase(text, "date"):
                return in_range(view, tree.Range("date", text, text))
            case tree.Phrase(text, field):
                return _TAG_FIELDS[field](view, text) | view.match(self.query(node))
            case tree.Prefix(text, field):
                return _TAG_FIELDS[field](view, text, prefix=True) | view.match(self.query(node))
            case _:
                raise AssertionError(node)

    def search(self, node: Tree, within: Mask) -> Found:
        """The readable documents that match a tree which seeks some words, ranked by those."""
        if (query := self._textual(node)) is not None:
            return self._view.search(query, within)
        scoring = Boolean(must=(Boolean(),), should=tuple(map(self.query, dict.fromkeys(tree.sought(node)))))
        return Found(self.mask(node) & within, partial(self._view.rank, scoring))

    def query(self, leaf: tree.Phrase | tree.Prefix | tree.Fuzzy) -> Query:
        if isinstance(leaf, tree.Phrase):
            return self._phrase(leaf)
        field: Field = "words" if leaf.field in ("", "text") else "field_words"
        *before, last = words(leaf.text)
        last = last if field == "words" else f"{leaf.field}:{last}"
        pattern = Prefix(field, last) if isinstance(leaf, tree.Prefix) else Fuzzy(field, last, leaf.distance)
        return Boolean(must=(self._phrase(tree.Phrase(" ".join(before), leaf.field)), pattern)) if before else pattern

    def _textual(self, node: Tree) -> Query | None:
        """The tree as one query for the engine, if words alone decide it."""
        match node:
            case tree.Phrase(text, "date") if is_period(text):
                return None
            case tree.Phrase(field=field) | tree.Prefix(field=field) if field in _TAG_FIELDS:
                return None
            case tree.Phrase() | tree.Prefix() | tree.Fuzzy():
                return self.query(node)
            case tree.InContext():
                return Boolean(must=tuple(map(self.query, tree.sought(node))))
            case tree.Not(part) if (query := self._textual(part)) is not None:
                return Boolean(must_not=(query,))
            case tree.And(parts) | tree.Or(parts) if parts:
                queries = tuple(query for query in map(self._textual, dict.fromkeys(parts)) if query is not None)
                if len(queries) == len(set(parts)):
                    return Boolean(must=queries) if isinstance(node, tree.And) else Boolean(should=queries)
        return None

    def _phrase(self, phrase: tree.Phrase) -> Query:
        """Each document is matched by the stems of its own language."""
        by_stems = defaultdict(list)
        for language, found in zip(self._languages, stems_in_each(phrase.text, self._languages), strict=True):
            by_stems[found].append(_language_word(language))
        main, *others = [(self._words(phrase, found), tuple(languages)) for found, languages in by_stems.items()]
        if not others:
            return main[0]
        # The main language is told by the absence of the rest, whose lists are short.
        usual = Boolean(must=(main[0],), must_not=tuple(one for _, languages in others for one in languages))
        rare = (Boolean(must=(query, Boost(Boolean(should=languages), 0))) for query, languages in others)
        return Boolean(should=(usual, *rare))

    def _words(self, phrase: tree.Phrase, found: tuple[str, ...]) -> Query:
        named = Words("fields", tuple(f"{phrase.field}:{stem}" for stem in found), phrase.slop)
        if phrase.field not in _OWN_FIELDS:
            return named
        own = Words(_OWN_FIELDS[phrase.field], found, phrase.slop)
        return Boolean(should=(own, named)) if phrase.field in self._manifest.fields else own

    def _knows_of(self, field: str) -> bool:
        """Whether a readable document has this field. Tags tell sooner than words, but long values have none."""
        view = self._view
        if view.reader.unrestricted:
            return True
        code = view.taxonomy.codes.get(FIELD + field)
        if code is not None and view.having(view.taxonomy.table.roots.row(code)).any():
            return True
        return bool(view.match(Prefix("field_words", f"{field}:")).any())

    def _type_named(self, text: str) -> str | None:
        from searchapp.tagging.entities.scheme import load_scheme

        return load_scheme(self._view.settings).type_named(text)


@cache
def _language_word(language: str) -> Words:
    return Words("field_words", (f"={language}",))
