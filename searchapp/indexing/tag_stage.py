"""The second stage: terms, entities and the relations stated between them."""

from typing import TYPE_CHECKING

from searchapp.indexing.run import Run
from searchapp.storage.documents import Stage
from searchapp.workers import collect_seldom

if TYPE_CHECKING:
    from searchapp.tagging.tagger import Tagger

_TAGGER_KEYS = ("term:", "entity:")


def update_tags(run: Run) -> None:
    from searchapp.tagging.rules import rules_digest

    pending, rules = run.catalogue.pending(Stage.TAGS), rules_digest(run.settings)
    if not pending and run.catalogue.state("tagged_by", {}).get("rules", rules) == rules:
        return
    from searchapp.tagging.tagger import Tagger

    collect_seldom()
    tagger = Tagger(run.writer.build / "lexicon", run.settings, run.workers, run.progress)
    version = tagger.learn(run.corpus, pending, run.break_for_recheck)
    run.writer.request(Stage.TAGS, tagger.outdated(run.corpus, run.catalogue.state("tagged_by", {}).get("lexicon", 0)))
    run.writer.set_state("tagged_by", {"lexicon": version, "rules": rules})

    numbers = run.catalogue.pending(Stage.TAGS)
    taggings = tagger.tag(run.corpus, run.until_recheck(numbers))
    for number, tagging in run.progress.track(taggings, "Tagging", len(numbers)):
        run.writer.tags.set_tagging(number, tagging)
        run.writer.finish(Stage.TAGS, number)
        if run.writer.is_checkpoint_due() and number != numbers[-1]:
            _describe(run, tagger, "facet = ''")
            run.publish()
    _describe(run, tagger, " OR ".join(f"key GLOB '{start}*'" for start in _TAGGER_KEYS))
    run.publish()
    run.break_for_recheck()


def _describe(run: Run, tagger: "Tagger", condition: str) -> None:
    keys = run.catalogue.column(f"SELECT key FROM tags WHERE {condition}")
    asked = set(keys)
    while keys:
        tags = list(tagger.describe(keys))
        run.writer.tags.describe(tags)
        keys = sorted({parent for tag in tags for parent in tag.parents} - asked)
        asked.update(keys)
