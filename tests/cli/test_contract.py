import json
import socket
import subprocess
import sys

import pytest
import requests

from tests.support import Site


def refusal(result):
    """The one line of a failed command."""
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    [line] = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    return line


def test_search_prints_what_the_api_answers(built_demo):
    printed = json.loads(built_demo.run("search", "water", "--filter", "type:pdf", "--limit", 3, "--json").stdout)
    with built_demo.serving() as address:
        assert printed == requests.get(f"{address}/api/search?q=water&filter=type:pdf&limit=3").json()
    assert {"id", "title", "path", "snippet", "score", "related"} <= printed["hits"][0].keys()
    assert printed["facets"][0]["name"] == "terms"
    assert {"key", "label", "count", "children"} <= printed["facets"][0]["nodes"][0].keys()


def test_show_export_terms_and_status(built_demo):
    exported = [json.loads(line) for line in built_demo.run("export").stdout.splitlines()]
    assert len(exported) == json.loads(built_demo.run("status", "--json").stdout)["documents"] > 100

    about_ana = next(one for one in exported if "entity:ana-ruiz" in {tag["key"] for tag in one["tags"]})
    shown = json.loads(built_demo.run("show", about_ana["id"], "--json").stdout)
    [ana] = [tag for tag in shown["tags"] if tag["key"] == "entity:ana-ruiz"]
    assert ana["type"] == "PERSON"
    assert any("Ruiz" in mention for mention in ana["mentions"])
    assert {tag["key"] for tag in shown["tags"]} == {tag["key"] for tag in about_ana["tags"]}

    terms = json.loads(built_demo.run("terms", "--limit", 60, "--json").stdout)
    assert [term["score"] for term in terms] == sorted((term["score"] for term in terms), reverse=True)
    assert len(terms) == 60
    assert all(term["variants"] and term["documents"] for term in terms)


def test_a_term_shows_its_three_relations(built_demo):
    term = json.loads(built_demo.run("term", "parental leave", "--json").stdout)
    assert "sick leave" in {link["label"].lower() for link in term["conceptual"]}
    assert term["contextual"]
    stated = next(relation for relation in term["syntagmatic"] if relation["relation"] == "is-a")
    assert "parental leave" in stated["evidence"][0]["sentence"].lower()


def test_the_demo_comes_with_trained_categories(built_demo):
    [categories] = [facet for facet in built_demo.search().facets if facet.name == "categories"]
    assert len(categories.nodes) > 4


@pytest.mark.parametrize("command", [["search", "x"], ["status"], ["reindex"], ["serve", "--port", "0"], ["terms"]])
def test_without_an_index_commands_say_how_to_make_one(site, command):
    assert "searchapp index" in refusal(site.run(*command))


def test_a_missing_path_is_refused_and_nothing_is_remembered(site):
    assert "nowhere does not exist" in refusal(site.run("index", site.drive, site.root / "nowhere"))
    assert site.run("sources").stdout == ""


def test_a_port_in_use_is_named(site):
    site.index({"a.txt": "apples"})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(site.run("serve", "--port", taken.getsockname()[1]))


def test_without_a_language_model_the_text_is_still_searchable(tmp_path):
    channel = tmp_path / "empty-channel"
    channel.mkdir()
    site = Site(tmp_path, f'models = "{tmp_path}/models"\nmodel_channel = "{channel.as_uri()}"\n')
    site.write({"a.txt": "The apples are in the cold store."})
    assert "language_models" in refusal(site.run("index", site.drive))
    assert site.found("apples") == ["a.txt"]


def test_a_bad_setting_is_named(tmp_path):
    assert "workers" in refusal(Site(tmp_path, "workers = 'many'").run("status"))


@pytest.mark.parametrize("arguments", [["--help"], ["search", "water quality"]])
def test_help_and_search_load_no_heavy_library(built_demo, arguments):
    command = [sys.executable, "-X", "importtime", *built_demo.command(*arguments)[1:]]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not {"spacy", "sklearn"} & loaded
