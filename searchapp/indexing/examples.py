"""Where examples come from: labelled files, and the folders of the index."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from xxhash import xxh3_64_intdigest

from searchapp.analysis import detect_language, slug
from searchapp.content.rows import Values, open_rows, split_list
from searchapp.content.text import clean, one_line
from searchapp.errors import SearchappError
from searchapp.records import TITLE_BREAK, Text
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.documents import Document
from searchapp.tagging.categories.examples import LEVELS, Example
from searchapp.tagging.categories.texts import as_text, detached

_LABEL_COLUMNS = ("labels", "label", "categories", "category", "class", "topics", "topic", "tags")
_PATH_COLUMNS = ("path", "file", "filename", "file name", "file path", "document")
_NOT_TEXT = frozenset(("id", "title", "author", "readers", *_LABEL_COLUMNS))
_MOST_A_FOLDER = 500
_FEWEST_A_FOLDER = 2


class RecordReader:
    """A row carries its own text, or names an indexed document by path or id."""

    def __init__(self, settings: Settings, catalogue: Catalogue | None) -> None:
        self._settings, self._catalogue = settings, catalogue
        self.notes: list[str] = []

    def texts(self, path: Path) -> Iterator[Text]:
        """One for each row, with the row's id, or else its path or number."""
        for number, row in enumerate(self._rows(path), 1):
            text = self._text(row, path)
            if not text and _path_of(row):
                raise SearchappError(f"{path}: {_unknown(row)}")
            yield (text or self._own_text("", ""))._replace(id=_id_of(row) or _path_of(row) or str(number))

    def examples(self, path: Path) -> list[Example]:
        examples, unknown, column = [], [], ""
        for row in self._rows(path):
            column = column or next((name for name in _LABEL_COLUMNS if name in row.values), "")
            if text := self._text(row, path):
                examples.append(Example(text._replace(number=-1), _labels(row.values.get(column)), text.number >= 0))
            else:
                unknown.append(_unknown(row))
        if not (examples or unknown):
            raise SearchappError(f"{path} holds no records. Add one for each example.")
        if not column:
            raise SearchappError(f'{path} has no labels. Give its records a list, or a column, called "labels".')
        if unknown and not examples:
            raise SearchappError(f"{path}: {unknown[0]}")
        if not any(example.labels for example in examples):
            raise SearchappError(f'Every record of {path} has empty "{column}". Label some.')
        if unknown:
            self.notes.append(f"Left out {len(unknown):,} of the rows of {path}. {unknown[0]}")
        return examples

    def _rows(self, path: Path) -> Iterator[Values]:
        for row in open_rows(path, self._settings)():
            if row.fault:
                raise SearchappError(f"{path}: {row.place} {row.fault}")
            yield row

    def _text(self, row: Values, file: Path) -> Text | None:
        """An indexed document's text keeps its number."""
        title, text = one_line(" ".join(_strings(row.values.get("title")))), _strings(row.values.get("text"))
        if not any(map(str.strip, text)) and self._catalogue and (document := self._named(row, title, file)):
            [indexed] = self._catalogue.texts([document.number])
            return detached(indexed)._replace(number=document.number)
        if "text" not in row.values:
            if _path_of(row):
                return None
            text = [", ".join(_strings(value)) for name, value in row.values.items() if name not in _NOT_TEXT]
        own = self._own_text(title, clean("\n\n".join(text)))
        return own._replace(id=_id_of(row)) if own.content.strip() else None

    def _own_text(self, title: str, text: str) -> Text:
        return as_text("", title + TITLE_BREAK + text, detect_language(f"{title}\n{text}", self._settings.language))

    def _named(self, row: Values, title: str, file: Path) -> Document | None:
        if path := _path_of(row):
            for spelling in (path, str((file.parent / path.replace("\\", "/")).resolve())):
                alike = self._by_path.get(_plain(spelling).casefold(), {})
                exact = [document for document, name in alike.items() if name == _plain(spelling)] or list(alike)
                if len(exact) > 1:
                    raise SearchappError(f'{file}: {row.place} has "{path}", as several files do. Give the full path.')
                if exact:
                    return exact[0]
        document = self._catalogue.document(_id_of(row)) if self._catalogue else None
        return document if document and title in ("", document.title) else None

    @cached_property
    def _by_path(self) -> dict[str, dict[Document, str]]:
        """In full, from the source's name, and from inside the source."""
        found: dict[str, dict[Document, str]] = {}
        for document in _files(self._catalogue) if self._catalogue else ():
            for path in map(_plain, (document.path, document.trail, document.trail.partition("/")[2])):
                found.setdefault(path.casefold(), {})[document] = path
        return found


def from_folders(catalogue: Catalogue, root: Path, depth: int) -> list[Example]:
    """The indexed files under `root`, labelled with the names of their folders, `depth` levels down."""
    by_label: dict[str, list[Document]] = {}
    for document in _files(catalogue):
        path = PurePosixPath(document.path.partition("!/")[0])
        if not document.reason and path.is_relative_to(root):
            folders = [" ".join(name.replace(">", " ").split()) for name in path.relative_to(root).parts[:-1][:depth]]
            if folders and all(map(slug, folders)):
                by_label.setdefault(LEVELS.join(folders), []).append(document)
    examples, spelled = [], dict[str, str]()
    for label, documents in sorted(by_label.items()):
        documents.sort(key=lambda document: xxh3_64_intdigest(document.id.encode()))
        if len(documents) >= _FEWEST_A_FOLDER:
            texts = catalogue.texts(document.number for document in documents[:_MOST_A_FOLDER])
            examples += [Example(detached(text), (spelled.setdefault(slug(label), label),), True) for text in texts]
    return examples


def _files(catalogue: Catalogue) -> list[Document]:
    return catalogue.documents(catalogue.column("SELECT number FROM documents WHERE NOT record"))


def _plain(path: str) -> str:
    return unicodedata.normalize("NFC", one_line(path)).replace("\\", "/").removeprefix("./")


def _id_of(row: Values) -> str:
    return one_line(" ".join(_strings(row.values.get("id"))))


def _path_of(row: Values) -> str:
    return next((one_line(value) for name in _PATH_COLUMNS for value in _strings(row.values.get(name))), "")


def _unknown(row: Values) -> str:
    if name := _path_of(row) or _id_of(row):
        return f'{row.place} has no text, and "{name}" is not in the index. Correct it, or index that document first.'
    return f'{row.place} has no text. Give it a "text", or the "path" or "id" of an indexed document.'


def _labels(value: object) -> tuple[str, ...]:
    labels = split_list(value) if isinstance(value, str) else map(one_line, _strings(value))
    return tuple(dict.fromkeys(filter(None, labels)))


def _strings(value: object) -> Sequence[str]:
    items = value if isinstance(value, list) else [value]
    return [
        f"{item:.15g}" if isinstance(item, float) else str(item) for item in items if item is not None and item == item
    ]
