"""The choices that training offers. The defaults were picked by cross-validation, and suit most collections."""

from typing import Literal, NamedTuple

Features = Literal["words", "compounds", "characters"]
Weighting = Literal["tf-idf", "dfr"]
Kernel = Literal["lsa", "pmi", "random-indexing", "none"]
Selection = Literal["none", "frequency", "chi-square", "information", "odds-ratio"]


class Recipe(NamedTuple):
    features: Features = "compounds"
    weighting: Weighting = "tf-idf"
    kernel: Kernel = "lsa"
    selection: Selection = "none"
    keep: int = 2000
    """How many features a selection leaves to each category."""
