"""An index of the sample documents, with trained categories."""

from searchapp.content.sources import Sources
from searchapp.indexing.reindex import reindex
from searchapp.indexing.teaching import train_from_file
from searchapp.progress import Progress
from searchapp.resources import bundled
from searchapp.settings import Settings
from searchapp.tagging.categories.scheme import model_file


def build_demo(settings: Settings, progress: Progress) -> None:
    samples = bundled("sample_corpus")
    sources = Sources(settings)
    for source in sources.all():
        if source.path != str((samples / "documents").resolve()):  # of another installation
            sources.remove(source.path)
    sources.add([samples / "documents"])
    reindex(settings, progress)
    if not model_file(settings).exists():
        train_from_file(settings, samples / "labels.csv", progress)
