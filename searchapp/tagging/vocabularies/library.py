"""The installed taxonomies: the files in the data directory's `taxonomies` folder, and any SKOS in the bundled one."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from searchapp.analysis import slug
from searchapp.errors import NotFoundError, SearchappError
from searchapp.resources import bundled
from searchapp.settings import Settings
from searchapp.storage.kept import make_private_folder, replace_file
from searchapp.tagging.vocabularies.files import SKOS_SUFFIXES, SUFFIXES, read_scheme
from searchapp.tagging.vocabularies.scheme import Scheme

CATEGORIES = "categories"
"""The scheme of this name describes the categories, and is not matched as the others are."""

_BUILT_IN_FACETS = frozenset(("terms", "folder", "type", "date", "language", "author"))
_CACHE_FORMAT = 1
_LONGEST_NAME = 60


def stamp(path: Path | None) -> str:
    """Changes whenever the file does."""
    if not path or not path.exists():
        return ""
    status = path.stat()
    return f"{path.name} {status.st_ino} {status.st_size} {status.st_mtime_ns}"


class Library:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.data / "taxonomies"
        self._cache = settings.data / "cache" / "taxonomies"

    def files(self) -> dict[str, Path]:
        """By scheme name. A file named as one of searchapp's own lists replaces that list, and is no scheme."""
        shipped = [path for path in _listed(bundled("taxonomies")) if path.suffix.lower() in SKOS_SUFFIXES]
        files = {_name(path.stem): path for path in shipped}
        own: dict[str, Path] = {}
        for path in _listed(self.folder):
            if not _is_own_list(path.name):
                name = _name(path.stem)
                own[_name(path.name) if name in own else name] = path
        return files | own

    def file(self, name: str) -> Path:
        files = self.files()
        if _name(name) not in files:
            raise NotFoundError(f'There is no taxonomy "{name}". See which there are with: searchapp taxonomies list')
        return files[_name(name)]

    def load(self, path: Path, name: str) -> Scheme:
        """Shared between callers, so not to be changed."""
        return _load(path, name, stamp(path), self._cached(name))

    def add(self, source: Path, name: str = "", *, replace: bool = False) -> Scheme:
        scheme = read_scheme(source, _name(name or source.stem))
        self.store(scheme.name, source.suffix.lower(), source.read_bytes(), replace=replace)
        return scheme

    def store(self, name: str, suffix: str, content: bytes, *, replace: bool = False) -> Path:
        name = _name(name)
        target, existing = self.folder / (name + suffix), self.files().get(name)
        if _is_own_list(target.name):
            raise SearchappError(f"{target.name} is one of searchapp's own lists. Choose another name.")
        if existing and not replace:
            raise SearchappError(f'There is a taxonomy "{name}" already. Choose another name, or replace it.')
        make_private_folder(self.folder.parent)
        self.folder.mkdir(exist_ok=True)
        if existing and existing.parent == self.folder and existing.read_bytes() != content:
            self.remove(name)
        replace_file(target, content)
        return target

    def remove(self, name: str) -> Path:
        """Returns where the file is kept: it may be the only copy of someone's work."""
        path = self.file(name)
        if path.parent != self.folder:
            raise SearchappError(f"{path} came with searchapp. Delete the file to remove it.")
        kept = self.folder / "removed" / f"{path.stem}.{path.stat().st_mtime_ns}{path.suffix}"
        kept.parent.mkdir(exist_ok=True)
        self._cached(_name(name)).unlink(missing_ok=True)
        return path.replace(kept)

    def _cached(self, name: str) -> Path:
        return self._cache / f"{name}.{_CACHE_FORMAT}.json"


def _name(text: str) -> str:
    name = slug(text)[:_LONGEST_NAME] or "taxonomy"
    return f"{name}-taxonomy" if name in _BUILT_IN_FACETS else name


def _listed(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~" and path.is_file()]


def _is_own_list(file_name: str) -> bool:
    path = bundled("taxonomies") / file_name
    return path.stem != CATEGORIES and path.suffix not in SKOS_SUFFIXES and path.exists()


@lru_cache(maxsize=16)
def _load(path: Path, name: str, file_stamp: str, cache: Path) -> Scheme:
    """RDF takes about a second a megabyte to parse, which a run that adds one document should not pay."""
    cached_stamp, scheme = _read_cache(cache)
    if scheme is None or cached_stamp != file_stamp:
        scheme = read_scheme(path, name)
        with suppress(OSError):  # a server may have the data directory read-only
            if cache.parents[2].is_dir():
                cache.parent.mkdir(parents=True, exist_ok=True)
                replace_file(cache, _adapter().dump_json((file_stamp, scheme)))
    return scheme


def _read_cache(cache: Path) -> tuple[str, Scheme | None]:
    try:
        return _adapter().validate_json(cache.read_bytes())
    except (OSError, ValueError):
        return "", None


@lru_cache
def _adapter() -> TypeAdapter[tuple[str, Scheme]]:
    return TypeAdapter(tuple[str, Scheme])
