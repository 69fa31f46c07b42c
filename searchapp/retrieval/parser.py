"""The query language: Whoosh's parser, and the adapter from its output to our tree."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any

from searchapp.analysis import words
from searchapp.errors import QueryError
from searchapp.retrieval import tree
from searchapp.retrieval.tree import Tree

with warnings.catch_warnings(action="ignore"):  # its regular expressions predate Python's checks on escapes
    from whoosh import qparser, query

MOST_CHARACTERS = 10_000
MOST_PARSED = 1000
MOST_NESTING = 20
_MOST_PATTERNS = 20
_MOST_SLOP = 50

_NOT = r'(?:(?<=[\s(])|^)(?:NOT(?=[\s(])|-(?=[\w"(\[]))'
_RANGE = re.compile(r"([\[{])\s*(\S*?)\s*\b(?:TO|to)\b\s*(\S*?)\s*([\]}])")
_COMPARISON = re.compile(r"([<>])(=?)([-+$€£]?\d[-\d.,/%]*)")
_ELIDED = re.compile(r"(?i)^([cdjlmnst]|\w*qu)['’](?=[^\W\d]{2})")  # the French l'eau asks for eau
_FUZZY = re.compile(r"(.+)~(\d?)")
_SYNTAX = re.compile(r'["(\[:]|(?<!\S)-|\b(AND|OR|NOT)\b')
_QUOTES = str.maketrans("“”„«»", '"""""')

TypeNamed = Callable[[str], str | None]


def parse(text: str, fields: tuple[str, ...], type_named: TypeNamed) -> Tree:
    """Whatever is not syntax is searched as text."""
    if len(text) > MOST_CHARACTERS:
        raise QueryError(f"The query has more than {MOST_CHARACTERS:,} characters. Shorten it.")
    text = " ".join(text.encode(errors="replace").decode().translate(_QUOTES).split())
    if text in ("", "*"):
        return tree.EVERYTHING
    if len(text) > MOST_PARSED:
        return _all(tree.And, [_phrase(word) for word in text.split()]) or tree.NOTHING
    if max(accumulate((letter == "(") - (letter == ")") for letter in text)) > MOST_NESTING:
        raise QueryError(f"The query nests more than {MOST_NESTING} levels of parentheses. Flatten it.")
    parsed = (_SYNTAX.search(text) and _with_syntax(text, fields, type_named)) or _plain(text) or tree.NOTHING
    if sum(not isinstance(leaf, tree.Phrase) for leaf in _leaves(parsed)) > _MOST_PATTERNS:
        raise QueryError(f"The query has more than {_MOST_PATTERNS} prefixes, ranges, fuzzy or typed parts. Use fewer.")
    return parsed


def _with_syntax(text: str, fields: tuple[str, ...], type_named: TypeNamed) -> Tree | None:
    try:
        parsed = _parser(fields).parse(text, normalize=False)
    except Exception:  # Whoosh raises whatever it meets on the likes of NOT NOT
        return None
    return _adapt(parsed, type_named)


def _plain(text: str) -> Tree | None:
    return _all(tree.And, [_word(word, "") for word in text.split()])


def _leaves(node: Tree) -> list[Tree]:
    if isinstance(node, tree.And | tree.Or):
        return [leaf for part in node.parts for leaf in _leaves(part)]
    return _leaves(node.part) if isinstance(node, tree.Not) else [node]


class _Brackets(qparser.TaggingPlugin):  # type: ignore[misc]
    """Keeps a range or a typed query together as one word."""

    expr = r"(?P<text>\[[^\[\]:]{1,200}:[^\[\]]{1,200}\]|[\[{][^\[\]{}]{0,40}\b(?:TO|to)\b[^\[\]{}]{0,40}[\]}])"
    nodetype = qparser.WordNode
    priority = -1


@lru_cache(maxsize=8)
def _parser(fields: tuple[str, ...]) -> Any:
    names = "|".join(map(re.escape, fields))
    plugins = [
        qparser.WhitespacePlugin(),
        qparser.GroupPlugin(),
        qparser.PhrasePlugin(),
        qparser.FieldsPlugin(rf"(?i)(?<![^\s(-])(?P<text>{names}):(?!\s|//|$)"),
        qparser.OperatorsPlugin(Not=_NOT, AndNot=None, AndMaybe=None, Require=None),
        _Brackets(),
    ]
    return qparser.QueryParser("", schema=None, plugins=plugins)


def _adapt(node: Any, type_named: TypeNamed) -> Tree | None:
    """None for a part without words, which is as if it had not been typed."""
    if isinstance(node, query.And | query.Or):
        parts = [_adapt(part, type_named) for part in node.subqueries]
        return _all(tree.And if isinstance(node, query.And) else tree.Or, parts)
    if isinstance(node, query.Not):
        part = _adapt(node.query, type_named)
        return part and tree.Not(part)
    if isinstance(node, query.Phrase):
        slop = min(node.slop, _MOST_SLOP) if node.slop > 1 else 0
        return _phrase(" ".join(node.words), node.fieldname.lower(), quoted=True, slop=slop)
    if isinstance(node, query.Term):
        return _bracketed(node.text, node.fieldname.lower(), type_named) or _word(node.text, node.fieldname.lower())
    return None


def _bracketed(text: str, field: str, type_named: TypeNamed) -> Tree | None:
    if field and (ends := _RANGE.fullmatch(text)):
        return tree.Range(field, ends[2].strip("*"), ends[3].strip("*"), ends[1] == "[", ends[4] == "]")
    name, _, qualifier = (part.strip(' "') for part in text[1:-1].partition(":"))
    if text[:1] + text[-1:] == "[]" and words(name) and words(qualifier):
        entity_type = type_named(qualifier)
        return tree.Typed(name, entity_type) if entity_type else tree.InContext(name, qualifier)
    return _all(tree.And, [_word(word, field) for word in text.split()]) if " " in text else None


def _word(text: str, field: str) -> Tree | None:
    if field and (comparison := _COMPARISON.fullmatch(text)):
        sign, equal, value = comparison.groups()
        low, high = (value, "") if sign == ">" else ("", value)
        return tree.Range(field, low, high, bool(equal), bool(equal))
    if field and re.fullmatch(r"[-\d.]*\.\.[-\d.]*", text) and words(text):
        low, _, high = text.partition("..")
        return tree.Range(field, low, high)
    text = _ELIDED.sub("", text)
    if text.endswith("*") and words(text):
        return tree.Prefix(text.rstrip("*"), field)
    # A code is never bent into another.
    if (fuzzy := _FUZZY.fullmatch(text)) and fuzzy[1].isalpha() and len(words(fuzzy[1])) == 1:
        return tree.Fuzzy(fuzzy[1], min(int(fuzzy[2] or (1 if len(fuzzy[1]) < 8 else 2)), 2), field)
    return _phrase(fuzzy[1] if fuzzy and not fuzzy[2] else text, field)


def _phrase(text: str, field: str = "", *, quoted: bool = False, slop: int = 0) -> Tree | None:
    return tree.Phrase(text, field, quoted, slop) if words(text) else None


def _all(kind: type[tree.And | tree.Or], parts: list[Tree | None]) -> Tree | None:
    flat = [inner for part in parts if part for inner in (part.parts if isinstance(part, kind) else [part])]
    return kind(tuple(flat)) if len(flat) > 1 else next(iter(flat), None)
