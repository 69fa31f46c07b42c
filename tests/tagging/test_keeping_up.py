"""The lexicon from one run to the next."""

import shutil

import pytest

from searchapp.errors import NotFoundError
from tests.tagging.office import DOCUMENTS, Tagged


@pytest.fixture
def copy(office, tmp_path):
    """With the office's rules, and nothing indexed."""
    shutil.copytree(office.data / "taxonomies", tmp_path / "data" / "taxonomies")
    return Tagged(tmp_path)


def test_tags_follow_the_documents(copy):
    texts = {id: DOCUMENTS[id] for id in ("turbine-1", "turbine-2", "causes")}
    texts |= {"old": "Notes\n\nTidal Lagoon\n\nThe visit was put off until the weather is better."}
    texts |= {"causes-again": "We all know that salt water causes corrosion."}
    copy.put(texts)
    assert "term:tidal-lagoon" not in copy.tags("old")
    assert copy.profile("corrosion").syntagmatic[0].documents == 2

    del texts["causes"], texts["turbine-2"]
    texts["new-1"] = "A tidal lagoon holds the sea behind a wall. The town has wanted a tidal lagoon for years."
    texts["new-2"] = "They say that the tidal lagoon would pay for itself.\n\nROTOR BLADES FOR SALE"
    copy.put(texts)
    assert copy.holders("term:tidal-lagoon") == ["new-1", "new-2", "old"]
    assert copy.holders("term:rotor-blade") == ["new-2", "turbine-1"]
    assert copy.profile("wind turbine").variants == ["wind turbine"]
    [relation] = copy.profile("corrosion").syntagmatic
    assert [evidence.id for evidence in relation.evidence] == ["causes-again"]

    del texts["causes-again"]
    copy.customise({"stop-terms.txt": "tidal *\n"}).put(texts)
    assert "tidal lagoon" not in copy.terms()
    with pytest.raises(NotFoundError):
        copy.profile("corrosion")
