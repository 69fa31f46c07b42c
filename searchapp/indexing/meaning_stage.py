"""In the last stage: a meaning vector for each passage."""

from collections.abc import Iterator
from functools import partial

from searchapp.errors import UnavailableError
from searchapp.indexing.passages import Passage, passages
from searchapp.indexing.run import Run
from searchapp.storage.documents import Stage
from searchapp.tagging.meaning import Vectors, encoder, fetch_model
from searchapp.workers import batches

_BATCH = 8


def update_meaning(run: Run) -> None:
    model = run.settings.meaning_model
    is_other_model = run.catalogue.state("meaning_model", model) != model
    if not run.settings.meaning or not (is_other_model or run.catalogue.pending(Stage.MEANING)):
        return
    try:
        fetch_model(model)
    except UnavailableError as error:
        run.failures.append(str(error))
        return
    if is_other_model:
        run.writer.sql.execute("DELETE FROM vectors")
        run.writer.request(Stage.MEANING, run.corpus.numbers())
    run.writer.set_state("meaning_model", model)

    pending = run.catalogue.pending(Stage.MEANING)
    embedded = run.workers.map(partial(_embed, model), batches(_cut(run, pending), _BATCH))
    documents = (document for batch in embedded for document in batch)
    for number, starts, vectors in run.progress.track(documents, "Learning meanings", len(pending)):
        run.writer.set_vectors(number, starts, vectors)
        run.writer.finish(Stage.MEANING, number)
        run.checkpoint()
    run.publish()
    run.break_for_recheck()


def _cut(run: Run, numbers: list[int]) -> Iterator[tuple[int, list[Passage]]]:
    for number in run.until_recheck(numbers):
        [document] = run.catalogue.documents([number])
        content = run.catalogue.content(document)
        yield number, passages(document.title, content.text, content.sections)


def _embed(model: str, documents: list[tuple[int, list[Passage]]]) -> list[tuple[int, list[int], Vectors]]:
    return [
        (number, [passage.start for passage in cut], encoder(model).encode([passage.text for passage in cut]))
        for number, cut in documents
    ]
