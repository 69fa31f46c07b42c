"""Hierarchies as HTML. A page has over a hundred rows, and in a template they took half of its time.

Only labels need escaping: keys are percent-encoded, and the starts of addresses are shared by all rows.
"""

import html
from collections.abc import Callable, Collection
from functools import lru_cache

from markupsafe import Markup

from searchapp.retrieval.facets.flat import STRONGEST
from searchapp.retrieval.facets.names import TERMS, label_of
from searchapp.retrieval.facets.nodes import Facet, Node
from searchapp.web.links import Links, anchor, encoded

escape = lru_cache(maxsize=4096)(html.escape)


class Trees:
    """Draws the facets of one page."""

    def __init__(
        self, links: Links, full_bar: float, folded: Collection[str], explain: Callable[[Facet, Node], str]
    ) -> None:
        """`full_bar` is the strength that fills a bar; `explain` draws the answer to "why is this here?"."""
        self.links, self.full_bar, self.folded, self.explain = links, full_bar, folded, explain

    def draw(self, facet: Facet, stay_open: bool = False) -> Markup:
        return Markup(f'<ul class="tree">{_Tree(self, facet, stay_open).items(facet.nodes)}</ul>')

    def more(self, facet: Facet) -> Markup:
        """The link that shows more or fewer of a facet, if there is any."""
        is_open = facet.name in self.links.opened
        if not (facet.more or is_open):
            return Markup()
        href = f"{escape(self.links.toggling(facet.name))}#{anchor(facet.name)}"
        words = f'Show {"fewer" if is_open else "more"}<span class="unseen"> of {escape(facet.label)}</span>'
        return Markup(f'<a class="more" href="{href}" data-stay>{words}</a>')


class _Tree:
    def __init__(self, page: Trees, facet: Facet, stay_open: bool) -> None:
        self._page, self._facet, self._links = page, facet, page.links
        self._choosing = escape(page.links.choosing(facet))
        self._excluding = escape(page.links.excluding)
        self._adding = escape(page.links.adding(facet, stay_open)) if facet.single_valued else ""
        self._asking = "" if facet.single_valued else escape(page.links.asking(facet))
        self._explained = page.links.explained(facet), page.links.explained_repeat
        self._drawn = dict[str, int]()  # a key may stand in several places, each for its own reason

    def items(self, nodes: list[Node]) -> str:
        return "".join(map(self._item, nodes))

    def _item(self, node: Node) -> str:
        label, repeat = escape(node.label), self._drawn.get(node.key, 0)
        self._drawn[node.key] = repeat + 1
        row = self._applied(node, label) if node.selected or node.excluded else self._row(node, label, repeat)
        why = self._page.explain(self._facet, node) if (node.key, repeat) == self._explained else ""
        return f"<li>{row}{why}{self._below(node, label) if node.children or node.more else ''}</li>\n"

    def _row(self, node: Node, label: str, repeat: int) -> str:
        key, tick, ask, bar, kind = encoded(node.key), "", "", "", ""
        if self._adding:
            tick = f'<a class="tick" href="{self._adding}{key}" aria-label="Add {label}"></a>'
        else:
            about = f'title="Why is this here?" aria-label="Why {label}?"'
            which = f"&amp;why_repeat={repeat}" if repeat else ""
            ask = f'<a class="ask" href="{self._asking}{key}{which}#why" {about} data-stay></a>'
        if node.strength is not None:
            values = f'value="{node.strength}" max="{self._page.full_bar}" title="Strength {node.strength}"'
            bar = f'<meter {values} aria-label="Strength"></meter>'
            if self._facet.name == STRONGEST and node.why != label_of(TERMS):
                kind = f" <small>{escape(node.why)}</small>"
        return (
            f'<div class="row">{tick}<a class="label" href="{self._choosing}{key}">{label}{kind}</a>{bar}'
            f'<span class="count">{node.count:,}</span><span class="tools">{ask}<a class="exclude" '
            f'href="{self._excluding}{key}" title="Exclude" aria-label="Exclude {label}"></a></span></div>'
        )

    def _applied(self, node: Node, label: str) -> str:
        undo, state = escape(self._links.removing(node.key)), "selected" if node.selected else "excluded"
        tick = f'<a class="tick" href="{undo}" aria-label="Remove {label}"></a>' if self._adding else ""
        count = f'<span class="count">{node.count:,}</span>' if node.selected else ""
        words = f'{label}<span class="unseen"> ({state}; remove)</span>'
        return f'<div class="row {state}">{tick}<a class="label" href="{undo}">{words}</a>{count}</div>'

    def _below(self, node: Node, label: str) -> str:
        more = ""
        if node.more != (node.key in self._links.opened):
            toggle = f'href="{escape(self._links.toggling(node.key))}#{anchor(self._facet.name)}" data-stay'
            if not node.children:
                return f'<a class="twisty" {toggle} aria-label="Open {label}"></a>'
            word = "More" if node.more else "Fewer"
            more = f'<li><a class="more" {toggle} aria-label="{word} under {label}">{word}</a></li>'
        if not node.children:
            return ""
        fold = "<details>" if node.key in self._page.folded else "<details open>"
        summary = f'<summary class="twisty" aria-label="Under {label}"></summary>'
        return f"{fold}{summary}<ul>{self.items(node.children)}{more}</ul></details>"
