"""A document's own file: where colleagues find it, and a copy of it that cannot run."""

import os
import stat
from typing import BinaryIO
from urllib.parse import quote

from flask import Response, send_file

from searchapp.access.permissions import Permissions, permits
from searchapp.errors import NotFoundError
from searchapp.retrieval.view import View
from searchapp.settings import Settings
from searchapp.storage.documents import Document, shown_path


def place_of(document: Document, settings: Settings) -> str:
    """The path of its file as colleagues know it, by the setting `shown_paths`."""
    path = shown_path(document.file)
    for mount, shown in sorted(settings.shown_paths.items(), key=lambda pair: -len(pair[0])):
        if (path + "/").startswith(mount := mount.rstrip("/") + "/"):
            if "://" in shown:
                return f"{shown.rstrip('/')}/{quote(document.file[len(mount.encode()) :])}"
            separator = "\\" if "\\" in shown or shown.endswith(":") else "/"
            return separator.join(filter(None, [shown.rstrip(separator), *path[len(mount) :].split("/")]))
    return path


def original(view: View, document_id: str) -> Response:
    """For an attachment or an archive's member, the file that holds it."""
    document = view.document(document_id)
    if document.record:
        raise NotFoundError("A record has no file of its own. Its page shows all of it.")
    file = _opened(document.file)
    # What is in the file now may be newer than the index, and meant for fewer people.
    if not file or not permits(Permissions(view.settings).of_file(document.file), view.reader):
        if file:
            file.close()
        raise NotFoundError("The file has been moved, removed or locked since it was indexed. Search for it later.")
    name = "".join(letter if letter.isprintable() else "_" for letter in shown_path(os.path.basename(document.file)))
    response = send_file(file, "application/octet-stream", as_attachment=True, download_name=name, conditional=False)
    response.content_length = os.fstat(file.fileno()).st_size
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
    response.headers["Cache-Control"] = "private, no-store"
    del response.headers["Expires"]
    return response


def _opened(path: bytes) -> BinaryIO | None:
    """Only if it is still a regular file, and no link has taken the place of any part of its path."""
    try:
        file = os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and os.path.realpath(path) == path and os.path.samestat(status, os.lstat(path)):
            return file
        file.close()
    except OSError:
        pass
    return None
