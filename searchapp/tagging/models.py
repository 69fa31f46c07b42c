"""Finding, and if need be downloading, spaCy's models."""

import asyncio
import importlib.util
import tempfile
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from searchapp.errors import UnavailableError
from searchapp.settings import FILE_NAME, Settings

_DEFAULT_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
_PATIENCE_SECONDS = 20
_DOWNLOAD_SECONDS = 600


def model_name(language: str, settings: Settings) -> str:
    """Empty where the language has no model, or the settings turn it off."""
    return settings.language_models.get(language, _DEFAULT_MODELS.get(language, ""))


def find_model(name: str, settings: Settings) -> str:
    """What `spacy.load` takes: the name of an installed package, or a folder."""
    if (Path(name) / "config.cfg").is_file() or (name.isidentifier() and importlib.util.find_spec(name)):
        return name
    if not name.isidentifier():
        raise UnavailableError(f"{name} holds no spaCy model. Correct language_models in {FILE_NAME}.")
    series = ".".join(version("spacy").split(".")[:2])
    folder = settings.models / f"{name}-{series}"
    if not folder.is_dir():
        try:
            settings.models.mkdir(parents=True, exist_ok=True)
            with FileLock(settings.models / f"{name}.lock"):
                if not folder.is_dir():
                    asyncio.run(_download(f"spacy-model-{name}={series}", settings.model_channel, folder))
        except Exception as error:  # rattler's errors have no common base
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:120]
            raise UnavailableError(
                f"Cannot get the language model {name} ({cause}). Connect to the internet once, install the model,"
                f" or give its folder under language_models in {FILE_NAME}."
            ) from error
    return str(folder)


async def _download(package: str, channel: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        scratch = Path(temporary)
        query = Gateway(scratch / "index", client=Client()).query([channel], ["noarch"], [package], recursive=False)
        records = [record for found in await asyncio.wait_for(query, _PATIENCE_SECONDS) for record in found]
        checkable = [record for record in records if record.sha256]
        if not checkable:
            raise LookupError("model_channel does not offer it")
        newest = max(checkable, key=lambda record: (record.version, record.build_number))
        download = download_and_extract(Client(), newest.url, scratch / "package", newest.sha256)
        checksum, _ = await asyncio.wait_for(download, _DOWNLOAD_SECONDS)
        if checksum != newest.sha256:
            raise ValueError("its checksum is wrong")
        next((scratch / "package").rglob("config.cfg")).parent.rename(folder)
