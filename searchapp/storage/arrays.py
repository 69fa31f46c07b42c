"""Turning the catalogue into the arrays of a generation."""

from collections import Counter
from pathlib import Path

import numpy as np

from searchapp.storage import elements
from searchapp.storage.catalogue import Catalogue
from searchapp.storage.generation import NO_GROUP, Columns, Manifest, save_generation
from searchapp.storage.lists import Lists
from searchapp.storage.near_copies import group_near_copies
from searchapp.storage.passages import read_passages
from searchapp.storage.tag_table import Corrections, Given, TagTable

FIELD = "field:"
_PLACE_FACETS = ("folder", "type", "date", "language")
_REPEATS = 3  # a field is a facet when its values stand in this many documents on average
_FEW_VALUES = 12  # or when it has this few, and some repeat


def write_arrays(catalogue: Catalogue, build: Path, generation: int) -> TagTable:
    size = catalogue.value("SELECT coalesce(max(number), 0) + 1 FROM documents")
    columns = _columns(catalogue, size)
    facets, given = _given(catalogue, size)
    table = TagTable.build(given, Corrections())
    single_valued, sparse, dated = _field_facets(facets, table)
    manifest = Manifest(
        facets=facets,
        single_valued=[*_PLACE_FACETS, "author", *single_valued],
        sparse=sparse,
        dated=["date", *dated],
        languages=catalogue.column("SELECT language FROM documents GROUP BY 1 ORDER BY count(*) DESC, 1"),
        fields=catalogue.state("fields", []),
        rules={str(rule): catalogue.name(rule) for rule in np.unique(columns.rule[columns.live]).tolist()},
    )
    parts: dict[str, object] = {"columns": columns, "given": given, "table": table}
    if passages := read_passages(catalogue, size):
        parts["meanings"] = passages
    save_generation(build, generation, manifest, parts)
    return table


def _columns(catalogue: Catalogue, size: int) -> Columns:
    query = "SELECT number, rule, day, prominence FROM documents ORDER BY title COLLATE NOCASE, id"
    rows = np.fromiter(catalogue.sql.execute(query), np.dtype("i4,i4,i4,f4"))
    numbers = rows["f0"]
    live, prominence = np.zeros(size, np.bool_), np.zeros(size, np.float32)
    rule, day, title_order = np.zeros((3, size), np.int32)
    live[numbers], rule[numbers], day[numbers], prominence[numbers] = True, rows["f1"], rows["f2"], rows["f3"]
    title_order[numbers] = np.arange(len(numbers))

    # What could not be read may differ in ways that we cannot see, and records never fold.
    originals = dict(catalogue.sql.execute("SELECT number, original FROM documents WHERE NOT record AND reason = ''"))
    repeats, first = Counter(originals.values()), dict(zip(originals.values(), originals, strict=True))
    copies = np.full(size, NO_GROUP, np.int32)
    for number, original in originals.items():
        if repeats[original] > 1:
            copies[number] = first[original]
    sketches = dict(catalogue.sql.execute("SELECT number, sketch FROM documents WHERE sketch IS NOT NULL"))
    return Columns(live, rule, day, title_order, prominence, copies, group_near_copies(sketches, size))


def _given(catalogue: Catalogue, documents: int) -> tuple[list[str], Given]:
    facets = ["", *catalogue.column("SELECT DISTINCT facet FROM tags WHERE facet != '' ORDER BY 1")]
    codes = {name: code for code, name in enumerate(facets)}
    size = catalogue.value("SELECT coalesce(max(id), 0) + 1 FROM tags")
    described = catalogue.sql.execute("SELECT id, facet, score FROM tags")
    rows = np.fromiter(((tag, codes[facet], score) for tag, facet, score in described), np.dtype("i4,i4,f4"))
    facet, score = np.zeros(size, np.int32), np.zeros(size, np.float32)
    facet[rows["f0"]], score[rows["f0"]] = rows["f1"], rows["f2"]

    links = np.fromiter(catalogue.sql.execute("SELECT tag, parent FROM parents ORDER BY tag, place"), np.dtype("i4,i4"))
    is_element = facet[links["f1"]] == codes.get(elements.FACET, -1)
    parents, shared = (Lists.of_pairs(part["f0"], part["f1"], size) for part in (links[~is_element], links[is_element]))

    packed, lengths = bytearray(), np.zeros(documents + 1, np.int64)
    for number, tags in catalogue.sql.execute("SELECT number, tags FROM layers ORDER BY number"):
        packed += tags
        lengths[number + 1] += len(tags) // 4
    signed, starts = np.frombuffer(packed, np.int32), np.cumsum(lengths)
    aliases = np.flatnonzero(signed < 0)
    alias_starts = np.searchsorted(aliases, starts)
    named, aliased = Lists(starts - alias_starts, signed[signed > 0]), Lists(alias_starts, -signed[aliases])
    return facets, Given(named, aliased, parents, shared, facet, score)


def _field_facets(facets: list[str], table: TagTable) -> tuple[list[str], list[str], list[str]]:
    single_valued, sparse, dated = [], [], []
    for code, facet in enumerate(facets):
        if facet.startswith(FIELD):
            values = table.roots.row(code)
            holders, _ = table.by_tag.gather(values)
            if len(np.unique(holders)) == len(holders):
                single_valued.append(facet)
            needed = len(values) + 1 if len(values) <= _FEW_VALUES else _REPEATS * len(values)
            if table.children.lengths(values).any():
                dated.append(facet)
            elif len(holders) < needed:
                sparse.append(facet)
    return single_valued, sparse, dated
