"""Finding many phrases at once in a string of space-separated words."""

from collections.abc import Iterable

import ahocorasick


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        for phrase in filter(None, phrases):
            self._automaton.add_word(f" {phrase} ", phrase)
        self._automaton.make_automaton()

    def find(self, words: str) -> list[str]:
        """Every occurrence, except those inside a longer one: "black hole" is no mention of "hole"."""
        if not len(self._automaton):
            return []
        hits = self._automaton.iter(f" {' '.join(words.split())} ")
        found, reach = [], -1
        for _, backwards_end, phrase in sorted((end - len(phrase), -end, phrase) for end, phrase in hits):
            if -backwards_end > reach:
                found.append(phrase)
                reach = -backwards_end
        return found
