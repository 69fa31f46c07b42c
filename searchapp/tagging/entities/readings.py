"""What the names in a window turned out to be, from the model's marks and from their own words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from searchapp.tagging.entities import names
from searchapp.tagging.entities.scheme import CUE
from searchapp.tagging.tokens import Passage, Span


class Reading(NamedTuple):
    start: int
    end: int
    label: str
    """The model's label, or CUE and a type; empty for capitalised words that are no entity."""


def readings(passage: Passage, runs: Sequence[Span], marked: Sequence[tuple[int, int, str]]) -> Iterator[Reading]:
    entities = {span: label for start, end, label in marked if (span := names.trimmed(passage, start, end))}
    for run in runs:
        start, end = run
        overlapping = [span for span in entities if span[0] < end and start < span[1]]
        if end - start > names.MOST_TOKENS or any(span[0] < start or end < span[1] for span in overlapping):
            continue
        # A run with a link in it may be two names, as in "John Smith of Acme Corp", if the model says so.
        split = len(overlapping) > 1 and passage.shapes[start:end].strip("CAI")
        if not split and names.cue(passage, start, end):
            for span in overlapping:
                del entities[span]
            entities[run] = CUE
        elif run not in entities:
            yield Reading(start, end, "")
    for (start, end), label in entities.items():
        cue = names.cue(passage, start, end)
        yield Reading(start, end, CUE + cue if cue else label)
