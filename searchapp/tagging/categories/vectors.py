"""Meaning vectors for categories. None is made twice: the index's are reused, and those of examples are kept."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from searchapp.progress import Progress
from searchapp.records import Text
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.kept import replace_file
from searchapp.tagging.categories.weighting import Values
from searchapp.tagging.meaning import encoder, fetch_model
from searchapp.workers import Workers, batches

_FORMAT = 1
_BATCH = 64


def stored_vector(settings: Settings, catalogue: Catalogue, number: int) -> Values | None:
    """That of an indexed document's title and opening, if the last stage has made it."""
    is_current = settings.meaning and catalogue.state("meaning_model") == settings.meaning_model
    passages = catalogue.vectors(number) if is_current else None
    return passages[1][0].copy() if passages else None


def embed(settings: Settings, texts: Sequence[Text], progress: Progress) -> Values:
    fetch_model(settings.meaning_model)
    with Workers(settings) as workers:
        spread = workers.map if len(texts) > _BATCH and workers.count > 1 else map
        done = spread(partial(_embed, settings.meaning_model), batches((text.content for text in texts), _BATCH))
        return np.array(list(progress.track((one for batch in done for one in batch), "Reading meanings", len(texts))))


def remembered_vectors(settings: Settings, texts: Sequence[Text], progress: Progress) -> dict[str, Values]:
    """By digest."""
    path, made_by = settings.data / "cache" / "example-vectors.npz", f"{_FORMAT} {settings.meaning_model}"
    known: dict[str, Values] = {}
    with suppress(OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile), np.load(path) as stored:
        if stored["made_by"] == made_by:
            known = dict(zip(stored["digests"].tolist(), stored["vectors"], strict=True))
    if new := {text.digest: text for text in texts if text.digest not in known}:
        known |= zip(new, embed(settings, list(new.values()), progress).astype(np.float16), strict=True)
        content = io.BytesIO()
        np.savez(content, made_by=made_by, digests=list(known), vectors=np.array(list(known.values())))
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content.getvalue())
    return {text.digest: known[text.digest].astype(np.float32) for text in texts}


def _embed(model: str, contents: list[str]) -> Values:
    return encoder(model).encode(contents)
