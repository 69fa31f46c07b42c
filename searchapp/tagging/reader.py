"""The language model, spent on short windows of a passage."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from searchapp.errors import UnavailableError
from searchapp.tagging.tokens import Passage, Span, groups

if TYPE_CHECKING:
    from spacy.tokens import Doc

Window = tuple[Passage, Span]

_LONGEST_WINDOW = 400
_BATCH_TOKENS = 2000
_MOST_STRINGS = 400_000

# One letter a part of speech: noun, plural noun, proper noun, adjective, past participle, gerund, verb, adverb,
# determiner, preposition and number. All else is "-".
_PENN = {"NN": "n", "NNS": "s", "NNP": "p", "NNPS": "p", "FW": "n", "JJ": "j", "JJR": "j", "JJS": "j", "VBN": "e"}
_PENN |= {"VBG": "g", "RB": "r", "DT": "d", "PRP$": "d", "IN": "i", "TO": "i", "CD": "9"}
_PENN |= dict.fromkeys(("VB", "VBD", "VBP", "VBZ", "MD"), "v")
_UNIVERSAL = {"NOUN": "n", "PROPN": "p", "ADJ": "j", "VERB": "v", "AUX": "v", "ADV": "r", "DET": "d", "ADP": "i"}


class Reader:
    def __init__(self, model: str) -> None:
        import spacy
        from thinc.api import NumpyOps, set_current_ops

        set_current_ops(NumpyOps(use_blis=False))  # NumPy's own BLAS tags twice as fast
        try:
            self._nlp = spacy.load(model, exclude=["parser", "senter", "lemmatizer", "attribute_ruler"])
        except (OSError, ValueError) as error:
            raise UnavailableError(f"The language model {model} does not load. Delete or reinstall it.") from error

    def parts_of_speech(self, windows: Sequence[Window]) -> Iterator[str]:
        """For each window, a letter for each token."""
        universal = self._nlp.has_pipe("morphologizer")
        for doc in self._read(windows, "morphologizer" if universal else "tagger"):
            yield "".join(_UNIVERSAL.get(token.pos_, "-") if universal else _PENN.get(token.tag_, "-") for token in doc)

    def entities(self, windows: Sequence[Window]) -> Iterator[list[tuple[int, int, str]]]:
        """For each window, the entities' first token, end and label."""
        for (_, (start, _)), doc in zip(windows, self._read(windows, "ner"), strict=True):
            yield [(start + entity.start, start + entity.end, entity.label_) for entity in doc.ents]

    def is_bloated(self) -> bool:
        """spaCy keeps every word that it has met."""
        return len(self._nlp.vocab.strings) > _MOST_STRINGS

    def _read(self, windows: Sequence[Window], component: str) -> Iterator["Doc"]:
        from spacy.tokens import Doc

        pipes: list[Any] = [
            pipe
            for name, pipe in self._nlp.pipeline
            if name == component or component in getattr(pipe, "listening_components", ())
        ]
        docs = (
            Doc(self._nlp.vocab, words=list(map(_plain, passage.tokens[slice(*span)]))) for passage, span in windows
        )
        for batch in groups(docs, len, _BATCH_TOKENS):
            for pipe in pipes:
                batch = list(pipe.pipe(batch, batch_size=len(batch)))
            yield from batch


_readers: dict[str, Reader] = {}


def reader(model: str) -> Reader:
    """This process's reader."""
    if model not in _readers or _readers[model].is_bloated():
        _readers[model] = Reader(model)
    return _readers[model]


def windows(passage: Passage, spans: Iterable[Span], margin: int) -> list[Window]:
    """The spans with some of their sentence on each side, joined where they touch."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        first, last = passage.sentence(start, margin)[0], passage.sentence(end - 1, margin)[1]
        if joined and first <= joined[-1][1] and last - joined[-1][0] <= _LONGEST_WINDOW:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return [(passage, span) for span in joined]


def whole(passage: Passage) -> list[Window]:
    """Windows that cover a passage, cut between sentences."""
    covering, start = [], 0
    while start < len(passage.shapes):
        end = min(start + _LONGEST_WINDOW, len(passage.shapes))
        if end < len(passage.shapes):
            end = max(passage.shapes.rfind(stop, start, end) for stop in ".|") + 1 or end
        covering.append((passage, (start, end)))
        start = end
    return covering


def _plain(token: str) -> str:
    if token.isspace():
        return "."
    return token if token.isascii() else token.replace("’", "'").encode(errors="replace").decode()
