"""Settings: `settings.toml` in the data directory, overridden by `SEARCHAPP_*` environment variables."""

import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from searchapp.errors import SearchappError
from searchapp.resources import bundled

FILE_NAME = "settings.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEARCHAPP_", env_ignore_empty=True, extra="forbid", frozen=True)

    data: Path
    workers: PositiveInt = Field(default_factory=lambda: os.cpu_count() or 1)
    exclude: tuple[str, ...] = ()

    max_file_mb: PositiveInt = 1024
    max_expanded_mb: PositiveInt = 4096
    max_archive_depth: PositiveInt = 8
    max_text_mb: PositiveInt = 64
    read_seconds: PositiveInt = 300
    read_memory_mb: PositiveInt = 4096
    ocr_languages: str = "eng"

    language: str = "en"
    language_models: dict[str, str] = Field(default_factory=dict)
    models: Path = Field(default_factory=lambda: platformdirs.user_cache_path("searchapp"))
    model_channel: str = "conda-forge"
    read_everything: bool = False
    meaning: bool = True
    meaning_model: str = "Xenova/all-MiniLM-L6-v2"

    shown_paths: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    def taxonomy(self, name: str) -> Path:
        """A file or folder of `taxonomies/`: the user's own if the data directory has one, else the bundled one."""
        own = self.data / "taxonomies" / name
        return own if own.exists() else bundled("taxonomies") / name


def load_settings(data: Path | None = None) -> Settings:
    data = Path(data or os.environ.get("SEARCHAPP_DATA") or platformdirs.user_data_path("searchapp")).absolute()
    file = data / FILE_NAME
    try:
        written: dict[str, Any] = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
        # The directory that was asked for wins over SEARCHAPP_DATA.
        written["data"] = data
        return Settings(**written).model_copy(update={"data": data})
    except (tomllib.TOMLDecodeError, UnicodeError, SettingsError) as error:
        raise SearchappError(f"Cannot read the settings: {error}. Correct {file} or the environment.") from error
    except ValidationError as error:
        # Only names and rules are quoted, since a value may be a secret.
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise SearchappError(f"Bad setting ({faults}). Correct {file} or the environment.") from None
