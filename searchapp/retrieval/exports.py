"""Results as a spreadsheet, and generated hierarchies as taxonomies."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from searchapp.retrieval.facets.nodes import Node
from searchapp.retrieval.hits import ordered
from searchapp.retrieval.ranking import find
from searchapp.retrieval.request import Request
from searchapp.retrieval.selection import Selection
from searchapp.retrieval.view import View
from searchapp.storage.documents import Document
from searchapp.storage.engines.protocol import MOST_RANKED

if TYPE_CHECKING:
    from searchapp.tagging.vocabularies.trees import Branch

# Where commas are not the separator, a spreadsheet also starts a cell after a semicolon, a tab or a line end.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")


def results_as_csv(view: View, request: Request, place: Callable[[Document], str], link: Callable[[str], str]) -> bytes:
    """All the hits that paging reaches, in their order. `place` spells a path for people, `link` a document's page."""
    found = find(view, request)
    hits = ordered(view, request, found, Selection(view, request).among(found.documents).documents, MOST_RANKED)
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(("title", "date", "type", "author", "path", "id", "link"))
    for one in view.catalogue.documents(hit.number for hit in hits):
        row = one.title, str(one.date or ""), one.format, one.author, place(one), one.id, link(one.id)
        writer.writerow(_FORMULA.sub(r"\1'", cell) for cell in row)
    return sheet.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark to read UTF-8


def as_branches(nodes: Sequence[Node]) -> list["Branch"]:
    from searchapp.tagging.vocabularies.trees import Branch

    return [Branch(node.label, (), as_branches(node.children)) for node in nodes if not node.excluded]
