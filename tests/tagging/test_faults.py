"""What the user is told when tagging cannot start."""

import pytest

from searchapp.errors import SearchappError
from searchapp.tagging.knowledge import Knowledge
from searchapp.tagging.models import find_model
from tests.tagging.office import Tagged


def test_without_a_model_one_line_says_what_to_do_and_the_text_is_searchable(tmp_path):
    channel = tmp_path / "channel"
    (channel / "noarch").mkdir(parents=True)
    (channel / "noarch" / "repodata.json").write_text('{"packages": {}, "packages.conda": {}}')
    settings = f'workers = 1\nmodel_channel = "{channel.as_uri()}"\nlanguage_models = {{en = "en_absent_sm"}}\n'
    site = Tagged(tmp_path, settings + f'models = "{tmp_path / "models"}"\n')
    site.write({"note.txt": "The wind turbine has stopped."})
    run = site.run("index", site.drive, "--until", "tags")
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    assert "Cannot get the language model en_absent_sm" in run.stderr.splitlines()[-1]
    assert "language_models" in run.stderr.splitlines()[-1]
    assert site.found("turbine") == ["note.txt"]


def test_a_folder_without_a_model_is_named(site):
    with pytest.raises(SearchappError, match="holds no spaCy model"):
        find_model(str(site.drive), site.settings)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("relations.yaml", "en: {relations: {likes: [X likes]}}", "needs X at one end"),
        ("relations.yaml", "en: {relations: {likes: ['X:WIDGET likes Y']}}", "unknown type WIDGET"),
        ("entities.yaml", "codes: {CODE: {regex: '('}}", "regex"),
        ("entities.yaml", "codes: [", "not valid YAML"),
        ("lists/drugs.csv", "aspirin", "not a word list"),
    ],
)
def test_a_faulty_rule_names_its_file(tmp_path, name, text, complaint):
    with pytest.raises(SearchappError, match=f"{name}.*{complaint}"):
        Knowledge(Tagged(tmp_path).customise({name: text}).settings)
