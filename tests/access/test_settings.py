import re
import tomllib
from pathlib import Path

import pytest

from searchapp.errors import SearchappError
from searchapp.settings import FILE_NAME, Settings, load_settings

DOCS = Path(__file__).parents[2] / "docs"


def test_the_manual_names_every_setting_and_no_other():
    named = re.findall(r"^\| `(\w+)` \|", (DOCS / "settings.md").read_text(), re.MULTILINE)
    assert sorted(named) == sorted(Settings.model_fields)


@pytest.mark.parametrize("page", ["access.md", "deployment.md", "settings.md"])
def test_the_manuals_examples_are_valid_settings(page, tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / FILE_NAME).write_text(example)
        assert tomllib.loads(example).keys() <= load_settings(tmp_path).model_fields_set


def test_the_environment_wins_over_the_file(tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_bytes(b'\xef\xbb\xbfworkers = 3\r\nadmins = ["ana"]\r\nsession_hours = 2\r\n')
    monkeypatch.setenv("SEARCHAPP_WORKERS", "5")
    monkeypatch.setenv("SEARCHAPP_ADMINS", '["group:it"]')
    settings = load_settings(tmp_path)
    assert (settings.workers, settings.admins, settings.session_hours) == (5, ("group:it",), 2)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("worker = 2", "no such setting, but workers"),
        ("workers = 0", "workers: .*greater than 0"),
        ("oidc_client_secret = ['sesame']", "oidc_client_secret"),
        ("oidc_client_secret = sesame", "line 1"),
        ("oidc_issuer = 'http://sesame.example'", "oidc_issuer: must start with https://"),
        ("url = 'search.example'", "url: must be like https://"),
        ("proxy_user_header = 'X-User'", "needs trusted_proxies"),
        ("[readers]\nshared = ['ana']", "must start with /"),
        ("[readers]\n'/srv' = ['ana']\npublic = true", "readers.public"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(written, message, tmp_path):
    (tmp_path / FILE_NAME).write_text(written)
    with pytest.raises(SearchappError, match=message) as refusal:
        load_settings(tmp_path)
    assert "sesame" not in str(refusal.value)
