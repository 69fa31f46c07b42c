"""Telling false siblings apart: "library card" shares a word with "video card", but none of its company."""

from itertools import combinations

from searchapp.retrieval.facets.subjects import Subjects

_COMPARED = 12
_MOST_SENSES = 3
_SIBLINGS = 0.25  # contexts this alike make two terms true siblings
_STRANGERS = 0.08  # and this unlike, false ones


def senses(subjects: Subjects, rows: list[int]) -> list[list[int]]:
    """These terms in one list; or, where most keep the same company and others share none of it, in one a sense."""
    first = [row for row in rows[:_COMPARED] if subjects.is_attested[row]]
    if len(first) < 3:
        return [rows]
    alike = subjects.alike.take(first, axis=0).take(first, axis=1).tolist()
    found, unplaced = [], list(range(len(first)))
    while unplaced:
        sense = [unplaced.pop(0)]
        for member in sense:
            sense += [other for other in unplaced if alike[member][other] >= _STRANGERS]
            if not (unplaced := [other for other in unplaced if other not in sense]):
                break
        found.append(sorted(sense))
    if not 1 < len(found) <= _MOST_SENSES:
        return [rows]
    coherent = (one for one in found if len(one) > 1 and min(alike[a][b] for a, b in combinations(one, 2)) >= _SIBLINGS)
    if 2 * sum(map(len, coherent)) <= len(first):
        return [rows]
    apart = [[first[place] for place in sense] for sense in found if sense is not max(found, key=len)]
    rest = [row for row in rows[:_COMPARED] if not any(row in sense for sense in apart)]
    return sorted([rest, *apart])
