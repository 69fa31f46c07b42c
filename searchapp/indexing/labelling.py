"""Categories, and the concepts of curated taxonomies."""

from searchapp.indexing.run import Run


def label(run: Run) -> None:
    """Called after the tags stage, and again at the end of the last stage, when meaning vectors exist.

    New and changed documents wait in `run.catalogue.pending(Stage.LABELS)`. Write with `run.writer.tags.describe`,
    `set_layer` and `clear_layer`, then `run.writer.finish` and `run.publish`.
    """
