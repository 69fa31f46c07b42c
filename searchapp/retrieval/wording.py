"""What kind of query this is: which parts are conditions, and which are words that a good hit need not all have."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from searchapp.analysis import words
from searchapp.retrieval import tree
from searchapp.retrieval.tree import Tree
from searchapp.retrieval.usage import commonness, function_words
from searchapp.retrieval.view import View

_SHORT = 3
_PASTED = 50  # words: the quotation marks in such a passage are its author's
_MOST_TERMS = 48
_UNSPACED_WORD = 2  # characters, as in Chinese
_EXPLICIT_AND = re.compile(r"(?<!\S)AND(?!\S)")
_DIGIT = re.compile(r"\d")
_JOINER = re.compile(r"[-/–—]")
_CONTRACTION = re.compile(r"(?i)((\b(ca|wo|sha|ai))?n['’]t|['’](m|re|ve|ll|d))\b")


@dataclass(frozen=True)
class Wording:
    view: View
    parsed: Tree
    may_relax: bool
    """False once the query says AND."""

    @classmethod
    def of(cls, view: View, query: str, parsed: Tree) -> "Wording":
        return cls(view, parsed, not _EXPLICIT_AND.search(query))

    @cached_property
    def loose(self) -> list[str]:
        """The bare words, as typed."""
        return [part.text for part in tree.conjuncts(self.parsed) if tree.is_bare(part)]

    @cached_property
    def is_long(self) -> bool:
        return sum(map(_length, self.loose)) > _SHORT

    @cached_property
    def has_context(self) -> bool:
        return any(isinstance(part, tree.InContext) for part in tree.conjuncts(self.parsed))

    @cached_property
    def conditions(self) -> Tree | None:
        """What even a related document has to meet. None where the query allows no related documents."""
        parts = tree.conjuncts(self.parsed)
        strict = [part for part in parts if not tree.is_bare(part) and not isinstance(part, tree.InContext)]
        if len(self.loose) >= _PASTED:
            strict = [part for part in strict if not (isinstance(part, tree.Phrase) and not part.field)]
        if not self.may_relax or (strict and not self.is_long and not self.has_context):
            return None
        codes = [] if self.is_long else [tree.Phrase(text) for text in self.loose if is_code(text)]
        return None if len(codes) == len(parts) else tree.And((*strict, *codes))

    @cached_property
    def essential(self) -> Tree:
        """The query without the "how do I" of a question."""
        if not self.is_long or not self.may_relax:
            return self.parsed
        parts = tree.conjuncts(self.parsed)
        kept = [part for part in parts if not (tree.is_bare(part) and self._is_filler(part.text))]
        return tree.And(tuple(kept)) if any(map(tree.is_bare, kept)) else self.parsed

    @cached_property
    def phrases(self) -> list[str]:
        """All that is sought in titles and text."""
        leaves = tree.sought(self.parsed)
        return [leaf.text for leaf in leaves if isinstance(leaf, tree.Phrase) and leaf.field in tree.TEXT_FIELDS]

    @cached_property
    def sequence(self) -> list[str]:
        """Their words in order. A code stays in one piece."""
        return [term for text in self.phrases for chunk in text.split() for term in _terms(chunk)]

    @cached_property
    def terms(self) -> dict[str, int]:
        """The words worth scoring, with how often each was typed; of very many, the most telling."""
        counts = Counter([term for term in self.sequence if term not in self.fillers] or self.sequence)
        if len(counts) <= _MOST_TERMS:
            return counts
        best = sorted(counts, key=lambda term: commonness(self.view, term) - counts[term])[:_MOST_TERMS]
        return {term: counts[term] for term in best}

    @cached_property
    def fillers(self) -> frozenset[str]:
        """Function words; but IT and WHO, in capitals among small letters, are names."""
        text = " ".join(self.phrases)
        names = [] if text.isupper() else [word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", text)]
        return function_words(self.view, self.sequence).difference(names)

    def _is_filler(self, text: str) -> bool:
        return self.fillers.issuperset(_terms(text))


def is_code(text: str) -> bool:
    return bool(_DIGIT.search(text))


def _length(chunk: str) -> int:
    """In words as a reader would count them."""
    return 1 if is_code(chunk) else max(1, sum(len(word) == 1 for word in words(chunk)) // _UNSPACED_WORD)


def _terms(chunk: str) -> list[str]:
    if not is_code(chunk):
        return words(_CONTRACTION.sub(lambda found: "not" if found[2] else "", chunk)) or words(chunk)
    pieces = [(piece, words(piece)) for piece in _JOINER.split(chunk)]
    return [term for piece, found in pieces for term in ([" ".join(found)] if found and is_code(piece) else found)]
