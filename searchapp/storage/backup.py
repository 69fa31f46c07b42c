"""A data directory as one zip file, and back.

Whatever is not known to be derived or passing is taken to be made by people, so new kinds of file need no change here.
"""

import datetime
import json
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from searchapp.errors import SearchappError
from searchapp.progress import Progress
from searchapp.settings import Settings
from searchapp.storage import journal
from searchapp.storage.builds import Builds
from searchapp.storage.kept import RUNTIME, check_version, runtime_folder, sync

FORMAT = 1
MANIFEST = "searchapp-backup.json"
_INDEX, _SAVED = "index", "backups"
_LEFT_OUT = (_INDEX, _SAVED, RUNTIME, "cache", "demo", "writer.txt", "lost+found")
_PASSING = (".lock", ".draft", "-shm")
_BUILD = f"{_INDEX}/restored"


def write_backup(settings: Settings, target: Path, progress: Progress, *, with_index: bool) -> Path:
    """With the index, only for the holder of the writers' lock. A target that is a folder gets a dated file."""
    if target.is_dir():
        target /= f"searchapp-{datetime.datetime.now():%Y%m%d-%H%M%S}.zip"
    elif target.suffix.lower() != ".zip":  # else a folder that is missing would become one file, overwritten nightly
        raise SearchappError(f"{target} is not a folder. Create it, or name a file that ends in .zip.")
    _check_target(settings, target)
    files = _made_by_people(settings)
    if with_index and (build := Builds(settings).current()):
        files |= {f"{_BUILD}/{path.relative_to(build)}": path for path in _files_below(build)}
    # Private, and under its name only when whole.
    descriptor, draft = tempfile.mkstemp(".draft", target.name, target.parent)
    try:
        with (
            open(descriptor, "wb") as file,
            ZipFile(file, "w", ZIP_DEFLATED, True, 1, strict_timestamps=False) as archive,
        ):
            for name, path in progress.track(files.items(), "Backing up", len(files)):
                with suppress(FileNotFoundError):  # removed meanwhile; SQLite does so with an empty -wal
                    archive.write(path, name)
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "files": archive.namelist()}))
        sync(Path(draft))
        os.replace(draft, target)
        sync(target.parent)
    finally:
        Path(draft).unlink(missing_ok=True)
    return target


def restore_backup(settings: Settings, source: Path, progress: Progress, check: Callable[[Path], None]) -> Path | None:
    """For the holder of the writers' lock. Nothing changes until all is unpacked and `check` accepts that folder.

    Returns the backup of what it replaced, if it replaced anything.
    """
    with tempfile.TemporaryDirectory(prefix="restore-", dir=runtime_folder(settings.data)) as folder:
        staged = Path(folder)
        names = _unpack(source, staged, progress)
        if (staged / _BUILD).exists():
            (staged / _INDEX / "current").write_text(Path(_BUILD).name)
        try:
            check(staged)
        except SearchappError as error:
            cause = str(error).replace(f"{staged}/", "").partition(". ")[0]
            raise SearchappError(f"{source} cannot be used, so nothing was changed: {cause}.") from error

        present, saved = _made_by_people(settings), None
        if present:
            (settings.data / _SAVED).mkdir(exist_ok=True)
            name = f"before-restore-{datetime.datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.zip"
            saved = write_backup(settings, settings.data / _SAVED / name, Progress(), with_index=False)
        for name in (name for name in names if not name.startswith(f"{_INDEX}/")):
            _put(staged / name, settings.data / name, is_log=_is_log(name))
        for name in present.keys() - set(names):
            if not _is_log(name):
                present[name].unlink()
        if (staged / _BUILD).exists():
            # Under a new name, so that a running server cannot take it for the build that it has open.
            build = settings.data / _INDEX / secrets.token_hex(6)
            build.parent.mkdir(exist_ok=True)
            shutil.move(staged / _BUILD, build)
            Builds(settings).switch(build)
        return saved


def _check_target(settings: Settings, target: Path) -> None:
    folder, data = target.parent.resolve(), settings.data.resolve()
    if not folder.is_dir():
        raise SearchappError(f"There is no folder {target.parent}. Make it, or choose another place.")
    if folder.is_relative_to(data) and folder != data / _SAVED:
        raise SearchappError(f"{target} is inside the data directory. Choose a place outside it.")
    if target.exists() and not _is_backup(target):
        raise SearchappError(f"{target} exists and is not a backup. Choose another name.")


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def _made_by_people(settings: Settings) -> dict[str, Path]:
    tops = [path for path in settings.data.iterdir() if path.name not in _LEFT_OUT and path != settings.models]
    return {str(path.relative_to(settings.data)): path for top in sorted(tops) for path in _files_below(top)}


def _files_below(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            yield from _files_below(child)
    elif path.is_file() and not path.name.endswith(_PASSING):
        yield path


def _unpack(source: Path, staged: Path, progress: Progress) -> list[str]:
    try:
        with ZipFile(source) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            check_version(source, manifest["format"], FORMAT)
            names: list[str] = manifest["files"]
            if not all(map(_belongs, names)) or {MANIFEST, *names} != set(archive.namelist()):
                raise ValueError("its files are not those that were saved")
            size = sum(archive.getinfo(name).file_size for name in names)
            if size > shutil.disk_usage(staged).free:
                raise SearchappError(f"Unpacking {source} needs {size / 2**20:,.0f} MB. Free some space first.")
            for name in progress.track(names, "Unpacking", len(names)):
                sync(Path(archive.extract(name, staged)))
            return names
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise SearchappError(
            f"{source} is damaged or not a backup ({error}), so nothing was changed. Try another."
        ) from error


def _belongs(name: str) -> bool:
    parts = str(name).split("/")
    return not {"", ".", ".."} & set(parts) and (parts[0] not in _LEFT_OUT or name.startswith(f"{_BUILD}/"))


def _is_log(name: str) -> bool:
    return name.startswith(f"{journal.FOLDER}/")


def _put(restored: Path, place: Path, *, is_log: bool) -> None:
    """A log only ever grows: restoring must not be a way to erase the audit trail."""
    place.parent.mkdir(parents=True, exist_ok=True)
    if is_log and place.exists():
        known = set(place.read_bytes().splitlines(keepends=True))
        lines = restored.read_bytes().splitlines(keepends=True)
        journal.append(place, b"".join(line for line in lines if line not in known))
    else:
        shutil.move(restored, place)
        sync(place.parent)
