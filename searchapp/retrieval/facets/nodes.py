"""What a facet is made of."""

from dataclasses import dataclass, field


@dataclass
class Evidence:
    sentence: str
    id: str
    """Of the document."""
    title: str


@dataclass
class Node:
    key: str
    label: str
    count: int
    """Exactly the hits left after filtering by the key."""
    children: list["Node"] = field(default_factory=list)
    more: bool = False
    """Opening it shows further children."""
    selected: bool = False
    excluded: bool = False
    strength: float | None = None
    """How strongly it is tied to the results, from -1 to 1; given when values are ordered by that."""
    why: str = ""
    evidence: Evidence | None = None


@dataclass
class Facet:
    name: str
    label: str
    nodes: list[Node]
    more: bool = False
    single_valued: bool = False
    """Its values combine with OR, and each count is for that value as the facet's only choice."""
