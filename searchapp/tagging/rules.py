"""Reading the files in `taxonomies/` that steer tagging."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import xxhash
import yaml
from charset_normalizer import from_path
from pydantic import TypeAdapter, ValidationError

from searchapp.errors import SearchappError
from searchapp.resources import bundled
from searchapp.settings import Settings

Shape = TypeVar("Shape")

_FORMAT = 3
"""Of the lexicon's evidence. Raising it makes the next run learn afresh."""

SCHEME = "entities.yaml"
PLACES = "places.yaml"
INDICATORS = "relations.yaml"
STOP_TERMS = "stop-terms.txt"


def rules_digest(settings: Settings) -> str:
    """Changes whenever the same documents might be tagged differently."""
    files = [settings.taxonomy(name) for name in (SCHEME, PLACES, INDICATORS, STOP_TERMS)] + list_files(settings)
    return learning_digest(settings) + _digest(files, "")


def learning_digest(settings: Settings) -> str:
    """Changes when what was learned no longer holds."""
    models = sorted(settings.language_models.items())
    return _digest(language_files(settings).values(), repr((_FORMAT, models, settings.read_everything)))


def language_files(settings: Settings) -> dict[str, Path]:
    folders = bundled("taxonomies") / "languages", settings.taxonomy("languages")
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.yaml"))}


def list_files(settings: Settings) -> list[Path]:
    files = sorted(settings.taxonomy("lists").glob("*"))
    return [file for file in files if file.is_file() and not file.name.startswith((".", "~")) and file.name[-1] != "~"]


def read_lines(file: Path) -> list[str]:
    """Without blank lines and comments."""
    lines = (line.strip() for line in _read(file).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def read_yaml(file: Path, shape: type[Shape]) -> Shape:
    try:
        # The base loader keeps every value as text: "no" and "on" are words here.
        return TypeAdapter(shape).validate_python(yaml.load(_read(file), yaml.BaseLoader) or {})
    except yaml.YAMLError as error:
        raise SearchappError(f"{file} is not valid YAML ({' '.join(str(error).split())}). Correct it.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        raise SearchappError(f"{file}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}. Correct it.") from error


def _read(file: Path) -> str:
    try:
        text = from_path(file, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    except OSError as error:
        raise SearchappError(f"Cannot read {file} ({error.strerror}). Restore it or its permissions.") from error
    if text is None:
        raise SearchappError(f"{file} is not plain text. Save it as UTF-8.")
    return str(text)


def _digest(files: Iterable[Path], more: str) -> str:
    return xxhash.xxh3_64_hexdigest(repr([(file.name, _read(file)) for file in files] + [more]).encode())
