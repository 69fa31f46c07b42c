"""How strongly each feature goes with a category, from the counts of a two-by-two table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from searchapp.tagging.categories.recipe import Selection
from searchapp.tagging.categories.weighting import Values


class Table(NamedTuple):
    inside: Values
    """The category's documents that have each feature."""
    holders: Values
    """All documents that have it."""
    members: int
    documents: int

    def cells(self) -> tuple[Values, Values, Values, Values]:
        inside = self.inside.astype(np.float64)
        outside = self.holders - inside
        return inside, outside, self.members - inside, self.documents - self.members - outside


def dice(table: Table) -> Values:
    overlap: Values = 2 * table.inside / (table.holders + table.members)
    return overlap


def chi_square(table: Table) -> Values:
    a, b, c, d = table.cells()
    statistic: Values = table.documents * (a * d - b * c) ** 2 / np.maximum((a + b) * (c + d) * (a + c) * (b + d), 1)
    return statistic


def mutual_information(table: Table) -> Values:
    a, b, c, d = table.cells()
    margins = (a + b) * (a + c), (a + b) * (b + d), (c + d) * (a + c), (c + d) * (b + d)
    cells = zip((a, b, c, d), margins, strict=True)
    terms = [xlogy(cell, cell * table.documents / np.maximum(margin, 1)) for cell, margin in cells]
    information: Values = np.sum(terms, axis=0) / table.documents
    return information


def odds_ratio(table: Table) -> Values:
    # Smoothed by the category's share: adding a half to each cell would rank first the rare words that it never has.
    share = table.members / table.documents
    a, b, c, d = table.cells()
    ratio: Values = np.log((a + share) * (d + 1) / ((b + 1) * (c + share)))
    return ratio


_MEASURES: dict[Selection, Callable[[Table], Values]] = {
    "frequency": lambda table: table.holders,
    "chi-square": chi_square,
    "information": mutual_information,
    "odds-ratio": odds_ratio,
}


def best_features(table: Table, selection: Selection, keep: int) -> Values:
    return np.argsort(-_MEASURES[selection](table), kind="stable")[:keep]
