"""Turning evidence into verdicts, which makes a new version of the lexicon."""

from functools import lru_cache, partial

from searchapp.tagging.entities.votes import Ballot, judge_name, judge_short_name
from searchapp.tagging.evidence import NameEvidence, PhraseEvidence, Verdict
from searchapp.tagging.knowledge import Setup
from searchapp.tagging.language import key_of
from searchapp.tagging.lexicon import NAMES, Lexicon
from searchapp.tagging.terms.quality import Candidate, judge_phrase, least_uses

_GROWTH = 1.25


def settle(lexicon: Lexicon, setup: Setup) -> None:
    """Judges what has new evidence; everything, when the rules have changed or the corpus has grown by a quarter."""
    state = lexicon.state
    size = sum(state.sizes.values())
    new_rules = state.judged_under != setup.rules
    if not new_rules and state.settled_batches == state.batches:
        return
    state.version += 1
    if new_rules:
        state.all_changed, state.judged_under = state.version, setup.rules
    if everything := new_rules or size > _GROWTH * state.judged_size:
        state.judged_size = size
    court = _Court(lexicon, setup)
    for language in state.sizes:
        court.judge_phrases(language, everything)
    court.judge_names(everything)
    lexicon.mark_settled()
    state.settled_batches = state.batches


class _Court:
    def __init__(self, lexicon: Lexicon, setup: Setup) -> None:
        self._lexicon, self._knowledge = lexicon, setup.knowledge
        self._word = lru_cache(200_000)(lexicon.words.get)

    def judge_phrases(self, code: str, everything: bool) -> None:
        lexicon, language = self._lexicon, self._knowledge.language(code)
        size, word = lexicon.state.sizes[code], partial(self._word, code)
        if everything:
            lexicon.unsettle_all("phrases", code, least_uses(size))
        for key, phrase in lexicon.phrases.unsettled(code):
            verdict = judge_phrase(Candidate(key, phrase, language, size, word)) if phrase.count else None
            if verdict and (self._knowledge.is_stopped(key, language) or self._is_entity(verdict.label, phrase)):
                verdict = None
            if lexicon.rule(code, key, verdict):
                lexicon.unsettle_aliases(f"term:{key}")

    def _is_entity(self, label: str, phrase: PhraseEvidence) -> bool:
        """Else the few places where a name is not matched would make a term of it."""
        if phrase.capital <= phrase.lower:
            return False
        key = key_of(label)
        return self._judge(key, self._lexicon.names.get(NAMES, key)) is not None

    def judge_names(self, everything: bool) -> None:
        """Full names first, since their short forms take their verdicts."""
        lexicon = self._lexicon
        if everything:
            lexicon.unsettle_all("names", NAMES, 0)
        changed = [
            key
            for key, name in lexicon.names.unsettled(NAMES)
            if not name.expansions and lexicon.rule(NAMES, key, self._judge(key, name))
        ]
        for key in changed:
            lexicon.unsettle_aliases(f"entity:{key}")
        for key, name in lexicon.names.unsettled(NAMES):
            if name.expansions:
                lexicon.rule(NAMES, key, self._judge(key, name))

    def _judge(self, key: str, name: NameEvidence) -> Verdict | None:
        knowledge, code = self._knowledge, name.language
        if not name.spellings or knowledge.is_stopped(key, language := knowledge.language(code)):
            return None
        lexicon, place = self._lexicon, knowledge.places.get(key)
        word, phrase = partial(self._word, code), partial(lexicon.phrases.get, code)
        ballot = Ballot(key, name, language, lexicon.state.sizes[code], knowledge.scheme, place, word, phrase)
        return judge_short_name(ballot, partial(self._full_name, code)) or judge_name(ballot)

    def _full_name(self, code: str, key: str) -> Verdict | None:
        base = self._knowledge.language(code).base(key)
        return self._lexicon.verdicts(NAMES, [key]).get(key) or self._lexicon.verdicts(code, [base]).get(base)
