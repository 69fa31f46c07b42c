"""The conceptual relation: the words that compound terms can share."""

from searchapp.analysis import words
from searchapp.records import Tag

FACET = "elements"
_NAMED_SUBJECTS = frozenset({"organisations", "events", "products"})
_CONNECTIVES = frozenset(
    "of the and for in on to at by with de du des la le les et en au aux sur pour der die das und fur von del".split()  # noqa: SIM905
)
# Legal forms say nothing of what a company is about.
_LEGAL_FORMS = frozenset("inc corp co ltd plc llc lp sa ag nv gmbh corporation limited incorporated".split())  # noqa: SIM905


def elements(text: str) -> list[str]:
    """The words of a phrase that carry its subject, in the singular."""
    kept = (word for word in words(text) if len(word) > 1 and not word.isdigit())
    return list(dict.fromkeys(singular(word) for word in kept if word not in _CONNECTIVES and word not in _LEGAL_FORMS))


def element_tags(tag: Tag) -> list[Tag]:
    """A term has elements; so has a name that is a subject too, such as "Bank of Canada"."""
    found = elements(tag.label) if tag.facet == "terms" or tag.facet in _NAMED_SUBJECTS else []
    if len(found) < 2 and tag.facet != "terms":
        return []
    return [Tag(f"element:{element}", FACET, element) for element in found]


def singular(word: str) -> str:
    """Less than stemming, which would put "operating system" with "mining operations"."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is", "ics", "news", "series", "species")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]
