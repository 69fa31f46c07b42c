"""Settings: `settings.toml` in the data directory, overridden by `SEARCHAPP_*` environment variables."""

import os
import tomllib
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Self

import platformdirs
from pydantic import (
    Field,
    IPvAnyNetwork,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from searchapp.errors import SearchappError
from searchapp.resources import bundled

FILE_NAME = "settings.toml"
_FORMS = {"url": "must be like https://search.example.org, without a path", "oidc_issuer": "must start with https://"}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEARCHAPP_", env_ignore_empty=True, extra="forbid", frozen=True)

    data: Path
    workers: PositiveInt = Field(default_factory=lambda: os.cpu_count() or 1)
    exclude: tuple[str, ...] = ()

    recheck_minutes: PositiveFloat = 10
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

    opensearch_url: SecretStr = SecretStr("")  # it may hold a password
    opensearch_user: str = ""
    opensearch_password: SecretStr = SecretStr("")
    opensearch_ca: Path | None = None
    opensearch_shards: PositiveInt = 1
    opensearch_replicas: NonNegativeInt = 1
    opensearch_seconds: PositiveInt = 15
    dask_scheduler: str = ""

    url: str = Field("", pattern=r"^(https?://[^/?#@\s]+/?)?$")
    public: bool = False
    readers: dict[Path, tuple[str, ...]] = Field(default_factory=dict)
    session_hours: PositiveInt = 12
    oidc_issuer: str = Field("", pattern=r"^(https://\S+|http://(localhost|127\.0\.0\.1)(:\d+)?(/\S*)?)?$")
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_scopes: str = "openid profile email"
    oidc_name_claim: str = "preferred_username"
    oidc_groups_claim: str = "groups"
    trusted_proxies: tuple[IPvAnyNetwork, ...] = ()
    proxy_user_header: str = Field("", pattern=r"^[A-Za-z0-9-]*$")
    proxy_groups_header: str = Field("", pattern=r"^[A-Za-z0-9-]*$")
    proxy_secret: SecretStr = SecretStr("")
    members: tuple[str, ...] = ("*",)
    curators: tuple[str, ...] = ()
    admins: tuple[str, ...] = ()
    system_users: bool = False
    group_names: dict[str, str] = Field(default_factory=dict)

    metrics_token: SecretStr = SecretStr("")
    log_requests: bool = False
    search_log_days: NonNegativeInt = 30

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if not all(path.is_absolute() for path in self.readers):
            raise ValueError("each path under readers must start with /")
        if self.oidc_issuer and not (self.url and self.oidc_client_id):
            raise ValueError("oidc_issuer needs oidc_client_id and url")
        if self.proxy_user_header and not self.trusted_proxies:
            raise ValueError("proxy_user_header needs trusted_proxies")
        if self.proxy_user_header and not self.proxy_secret and any(map(_holds_loopback, self.trusted_proxies)):
            raise ValueError("any program on this machine could pose as a proxy on loopback, so set proxy_secret")
        return self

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

    @property
    def is_https(self) -> bool:
        return self.url.startswith("https:")

    def taxonomy(self, name: str) -> Path:
        """A file or folder of `taxonomies/`: the user's own if the data directory has one, else the bundled one."""
        own = self.data / "taxonomies" / name
        return own if own.exists() else bundled("taxonomies") / name


def _holds_loopback(network: IPv4Network | IPv6Network) -> bool:
    return network.overlaps(ip_network("127.0.0.0/8")) or network.overlaps(ip_network("::1"))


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
        faults = "; ".join(_fault(fault["loc"], fault["msg"]) for fault in error.errors())
        raise SearchappError(f"Bad setting ({faults}). Correct {file} or the environment.") from None


def _fault(place: tuple[int | str, ...], rule: str) -> str:
    name = ".".join(map(str, place))
    if rule.startswith("Extra inputs"):
        rule = "no such setting" + "".join(f", but {one}" for one in get_close_matches(name, Settings.model_fields, 1))
    if rule.startswith("String should match"):
        rule = _FORMS.get(name, "may hold only letters, digits and hyphens")
    return f"{name}: {rule}" if name else rule.removeprefix("Value error, ")
