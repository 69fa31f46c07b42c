"""Given names and surnames of some eighty countries, from the lists that Faker ships."""

import pkgutil
from functools import cache
from importlib import import_module

from searchapp.tagging.language import key_of


@cache
def given_names() -> frozenset[str]:
    return _listed("first_names", "first_names_female", "first_names_male", "first_romanized_names")


@cache
def surnames() -> frozenset[str]:
    return _listed("last_names", "last_names_male", "last_romanized_names")


def _listed(*attributes: str) -> frozenset[str]:
    package = import_module("faker.providers.person")
    locales = [import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)]
    lists = [getattr(locale.Provider, attribute, ()) for locale in locales for attribute in attributes]
    names = {name for listed in lists if not isinstance(listed, property) for name in listed}
    return frozenset(key_of(name) for name in names if name < "\u0250")
