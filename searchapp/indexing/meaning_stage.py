"""In the last stage: a meaning vector for each passage."""

from functools import partial

from searchapp.indexing.run import Run
from searchapp.records import Text
from searchapp.storage.documents import Stage
from searchapp.tagging.meaning import Vectors, encoder
from searchapp.workers import batches

_PASSAGE_CHARACTERS = 1200
_MOST_PASSAGES = 16
_BATCH = 16


def update_meaning(run: Run) -> None:
    if not run.settings.meaning:
        return
    if run.catalogue.state("meaning_model", run.settings.meaning_model) != run.settings.meaning_model:
        run.writer.sql.execute("DELETE FROM vectors")
        run.writer.request(Stage.MEANING, run.corpus.numbers())
    if not (pending := run.catalogue.pending(Stage.MEANING)):
        return
    run.writer.set_state("meaning_model", run.settings.meaning_model)
    embedded = run.workers.map(partial(_embed, run.settings.meaning_model), batches(run.corpus.texts(pending), _BATCH))
    documents = (document for batch in embedded for document in batch)
    for number, starts, vectors in run.progress.track(documents, "Learning meanings", len(pending)):
        run.writer.set_vectors(number, starts, vectors)
        run.writer.finish(Stage.MEANING, number)
        run.checkpoint()
    run.publish()


def _embed(model: str, texts: list[Text]) -> list[tuple[int, list[int], Vectors]]:
    embedded = []
    for text in texts:
        step = max(_PASSAGE_CHARACTERS, -(-len(text.content) // _MOST_PASSAGES))
        starts = list(range(0, max(1, len(text.content) - step // 3), step))
        embedded.append((text.number, starts, encoder(model).encode([text.content[at : at + step] for at in starts])))
    return embedded
