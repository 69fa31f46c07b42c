"""Rules: a category may be a query, which is evaluated when someone searches."""

from searchapp.records import Tag
from searchapp.settings import Settings
from searchapp.tagging.categories.scheme import category_scheme, tag_of


def category_rules(settings: Settings) -> list[tuple[Tag, str]]:
    concepts = category_scheme(settings).concepts.items()
    return [(tag_of(name, concept, settings.language), concept.rule) for name, concept in concepts if concept.rule]
