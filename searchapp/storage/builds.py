"""The folders of the derived index. `index/current` names the live build; a full rebuild grows beside it."""

import secrets
import shutil
from contextlib import closing, suppress
from pathlib import Path

from searchapp.errors import UnavailableError
from searchapp.settings import Settings
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.engines import open_engine
from searchapp.storage.engines.protocol import Engine, UnusableIndexError
from searchapp.storage.kept import replace_file


class NoIndexError(UnavailableError):
    def __init__(self, settings: Settings) -> None:
        super().__init__(f"There is no index in {settings.data} yet. Run: searchapp index FOLDER")


class Builds:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.data / "index"

    def current(self) -> Path | None:
        return self._named("current")

    def resume(self) -> Path | None:
        """The live build, if there is one, for a run to go on with."""
        if build := self.current():
            self._checked_engine(build).go_live()
        return build

    def next(self) -> Path:
        """The build that is not live yet: a new one, or the one that an interrupted run left."""
        build = self._named("next")
        if build is None or build == self.current() or not self._is_usable(build):
            build = self._folder / secrets.token_hex(6)
            build.mkdir(parents=True)
            Catalogue.create(build)
            replace_file(self._folder / "next", build.name.encode())
        return build

    def switch(self, build: Path) -> None:
        replace_file(self._folder / "current", build.name.encode())
        (self._folder / "next").unlink(missing_ok=True)
        for other in self._folder.iterdir():
            if other.is_dir() and other != build:
                shutil.rmtree(other, ignore_errors=True)
        with suppress(UnusableIndexError):  # a restored build may be of the other engine
            open_engine(self._settings, build).go_live()

    def _is_usable(self, build: Path) -> bool:
        try:
            self._checked_engine(build)
        except UnusableIndexError:
            return False
        return True

    def _checked_engine(self, build: Path) -> Engine:
        engine = open_engine(self._settings, build)
        with closing((catalogue := Catalogue(build)).sql):
            engine.check(catalogue.state("generation", 0), catalogue.value("SELECT count(*) FROM documents"))
        return engine

    def _named(self, pointer: str) -> Path | None:
        try:
            return self._folder / (self._folder / pointer).read_text()
        except (FileNotFoundError, NotADirectoryError):
            return None
