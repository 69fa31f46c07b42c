"""Where the data that ships with searchapp is."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["templates", "static", "taxonomies", "sample_corpus"]) -> Path:
    """A wheel carries these folders inside the package; a checkout has them beside it."""
    package = Path(__file__).parent
    installed = package / "bundled" / name
    return installed if installed.is_dir() else package.parent / name
