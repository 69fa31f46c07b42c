import datetime
import json

import pytest
import requests

from searchapp.access.accounts import Accounts
from searchapp.errors import SearchappError
from searchapp.web.guard import check_address
from tests.access.office import PASSWORD, Office, names_found, sign_in, submit

BOTH = ["menu.txt", "pay.txt"]
PROXY = 'trusted_proxies = ["192.0.2.0/30"]\nproxy_user_header = "X-User"\nproxy_groups_header = "X-Groups"\n'


def coming_from(address, **headers):
    return {
        "environ_base": {"REMOTE_ADDR": address},
        "headers": {name.replace("_", "-"): value for name, value in headers.items()},
    }


def test_a_personal_tool_asks_nothing(office):
    client = office.client()
    for host in "localhost:8000", "127.0.0.1", "[::1]:8000":
        assert names_found(client, headers={"Host": host}) == BOTH
    assert client.get("/admin").status_code == 200


@pytest.mark.parametrize(
    "options",
    [
        coming_from("127.0.0.1", Host="other.example"),
        coming_from("127.0.0.1", Host="localhost.other.example"),
        coming_from("127.0.0.1", X_Forwarded_For="192.0.2.9"),
        coming_from("127.0.0.1", Sec_Fetch_Site="same-site", Sec_Fetch_Dest="script"),
        coming_from("192.0.2.9"),
    ],
)
def test_a_personal_tool_answers_no_other_site_or_machine(office, options):
    response = office.client().get("/api/search?q=canteen", **options)
    assert response.status_code == 403 and "soup" not in response.text


def test_another_site_may_link_to_a_search(office):
    options = coming_from("127.0.0.1", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")
    assert office.client().get("/search?q=soup", **options).status_code == 200


def test_every_post_needs_this_browsers_own_form(office):
    client, other = office.client(), office.client()
    posts = [rule.rule for rule in client.application.url_map.iter_rules() if "POST" in rule.methods]
    foreign = other.get("/admin").text.partition('name="csrf_token" value="')[2][:64]
    client.get("/admin")
    for path in (path for path in posts if "<" not in path):
        for fields in {}, {"csrf_token": "é"}, {"csrf_token": foreign}:
            assert client.post(path, data=fields).status_code == 403, path
    assert submit(client, "/admin", "/admin/reindex/cancel").status_code == 303


def test_it_is_shared_only_with_sign_in_or_when_declared_public(office):
    check_address(office.settings, "127.0.0.1")
    with pytest.raises(SearchappError, match="without sign-in"):
        check_address(office.settings, "0.0.0.0")
    office.configure('url = "https://search.example"')
    with pytest.raises(SearchappError, match="without sign-in"):
        check_address(office.settings, "127.0.0.1")
    office.configure("public = true")
    check_address(office.settings, "0.0.0.0")
    office.configure("")
    office.add_account("ana")
    check_address(office.settings, "0.0.0.0")


def test_the_first_account_closes_a_running_server_and_removing_it_does_not_reopen_it(office):
    client = office.client()
    assert "Sign-in is now on" in office.cli("users", "add", "Ana", typed=PASSWORD).output
    assert client.get("/api/search").status_code == 401
    sign_in(client, "ANA")
    assert names_found(client) == ["menu.txt"]
    office.cli("users", "remove", "ana")
    assert client.get("/api/search").status_code == 401


def test_a_public_index_keeps_named_readers_and_never_shows_administration(office):
    office.configure(f'public = true\n[readers]\n"{office.drive}/menu.txt" = ["ana"]')
    office.reindex()
    office.add_account("ana", "admin")
    visitor, admin = office.client(), office.signed_in("ana")
    assert (names_found(visitor), names_found(admin)) == (["pay.txt"], BOTH)
    for client in visitor, admin:
        assert (client.get("/admin").status_code, client.get("/metrics").status_code) == (404, 403)
    assert visitor.get("/api/search", headers={"Host": "other.example"}).status_code == 400


def test_a_session_holds_in_every_process_until_signing_out(office):
    office.add_account("ana", groups=("60001",))
    first, second = office.signed_in("ana"), office.client()
    cookie = first.get_cookie("searchapp")
    assert cookie.http_only and cookie.same_site == "Lax"
    second.set_cookie("searchapp", cookie.value)
    assert names_found(second) == BOTH
    assert "no-store" in second.get("/search?q=canteen").headers["Cache-Control"]
    office.cli("users", "change", "ana", "--group", "")
    assert names_found(second) == ["menu.txt"]
    submit(first, "/account", "/sign-out")
    assert second.get("/api/search").status_code == 401


def test_a_session_expires(office, monkeypatch):
    office.add_account("ana")
    client = office.signed_in("ana")
    later = datetime.datetime.now() + datetime.timedelta(hours=13)
    monkeypatch.setattr("searchapp.access.sessions.time.time", later.timestamp)
    assert client.get("/api/search").status_code == 401


def test_a_new_password_ends_other_sessions(office):
    office.add_account("ana")
    here, there, new = office.signed_in("ana"), office.signed_in("ana"), "a longer new password"
    fields = {"new_password": new, "repeated_password": new}
    assert submit(here, "/account", "/account", fields | {"password": "wrong"}).status_code == 401
    assert submit(here, "/account", "/account", fields | {"password": PASSWORD}).status_code == 303
    assert (here.get("/api/search").status_code, there.get("/api/search").status_code) == (200, 401)
    assert sign_in(there, "ana", new).status_code == 303


def test_signing_in_leads_back_to_the_page_asked_for_and_never_to_another_site(office):
    office.add_account("ana")
    client = office.client()
    page = client.get("/search?q=caf%C3%A9+soup&filter=a:b").location
    fields = {"name": "ana", "password": PASSWORD}
    assert submit(client, page, page, fields).location == "/search?q=caf%C3%A9+soup&filter=a%3Ab"
    for elsewhere in "https://other.example", "//other.example", "/\\other.example", "/\t/other.example":
        assert client.get("/sign-in", query_string={"next": elsewhere}).location == "/"


def test_failed_attempts_are_throttled_across_processes_for_that_address(office):
    office.configure('trusted_proxies = ["192.0.2.1"]')
    office.add_account("ana")
    clients = office.client(), office.client()

    def attempt(n, password, address):
        options = coming_from("192.0.2.1", X_Forwarded_For=f"198.51.100.{n}, {address}")
        return sign_in(clients[n % 2], "ana", password, **options).status_code

    assert [attempt(n, "wrong", "192.0.2.50") for n in range(5)] == [401] * 5
    assert attempt(5, PASSWORD, "192.0.2.50") == 429
    assert attempt(6, PASSWORD, "192.0.2.51") == 303


def test_a_token_has_its_accounts_rights_until_revoked_or_expired(office):
    office.cli("users", "add", "bot", "--no-password", "--group", "60001", "--role", "admin")
    client = office.client()
    headers = {"Authorization": "Bearer " + office.cli("tokens", "add", "bot").stdout.strip()}
    assert names_found(client, headers=headers) == BOTH
    assert client.post("/admin/reindex/cancel", headers=headers).status_code == 303
    [token] = json.loads(office.cli("tokens", "--json").output)
    office.cli("tokens", "revoke", token["id"])
    expired = Accounts(office.settings).add_token("bot", days=-1)[1]
    for refused in headers, {"Authorization": f"Bearer {expired}"}:
        assert client.get("/api/search", headers=refused).status_code == 401
    assert client.post("/sign-in", data={"name": "bot", "password": ""}).status_code == 403


def test_a_removed_accounts_tokens_do_not_pass_to_its_namesake(office):
    office.add_account("ana")
    headers = office.token("ana")
    office.cli("users", "remove", "ana")
    office.add_account("ana")
    assert office.client().get("/api/search", headers=headers).status_code == 401


def test_a_proxys_header_counts_only_from_that_proxy(office):
    office.configure(PROXY + 'admins = ["group:it"]\nmembers = ["group:hr"]\n[group_names]\nhr = "60001"')
    office.add_account("ana", "admin")
    client = office.client()
    assert names_found(client, **coming_from("192.0.2.1", X_User="Ana", X_Groups="x, hr")) == BOTH
    for options, status in (
        (coming_from("192.0.2.1", X_User="ben", X_Groups="it"), 200),
        (coming_from("192.0.2.1", X_User="ana", X_Groups="hr"), 403),  # the local account's role is not hers
        (coming_from("192.0.2.1", X_User="ben, eve", X_Groups="it"), 303),
        (coming_from("192.0.2.9", X_User="ben", X_Groups="it", X_Forwarded_For="192.0.2.1"), 303),
    ):
        assert client.get("/admin", **options).status_code == status
    assert client.get("/api/search", **coming_from("192.0.2.1", X_User="guest")).status_code == 403
    assert "known from single sign-on" in office.cli("why", office.drive, "--user", "ben").output


def test_a_proxy_on_loopback_must_know_the_secret(office):
    local = PROXY.replace("192.0.2.0/30", "127.0.0.1")
    office.configure(local)
    assert "set proxy_secret" in office.cli("status").output
    office.configure(local + 'proxy_secret = "sesame"\nlog_requests = true')
    log = office.root / "log"
    with log.open("w") as errors, office.serving(stderr=errors) as address:
        for secret, status in ("", 401), ("sesame", 200):
            headers = {"X-User": "zoë".encode(), "X-Proxy-Secret": secret, "X-Forwarded-For": "192.0.2.7"}
            assert requests.get(f"{address}/api/search?q=soup", headers=headers).status_code == status
    line = json.loads(log.read_text().splitlines()[-1])
    assert (line["event"], line["who"], line["origin"], line["status"]) == ("request", "zoë", "192.0.2.7", 200)
    assert "sesame" not in log.read_text() and "soup" not in log.read_text()


def test_behind_tls_the_cookie_is_secure_and_only_the_url_is_answered(office):
    office.configure('url = "https://search.example"')
    office.add_account("ana")
    client = office.client()
    cookie = client.get("/sign-in", base_url="https://search.example").headers["Set-Cookie"]
    assert cookie.startswith("__Host-searchapp=") and "Secure" in cookie
    assert client.get("/sign-in", base_url="https://other.example").status_code == 400


def test_no_secret_is_stored_or_shown_in_the_clear(office, caplog):
    office.cli("users", "add", "ana", "--role", "admin", typed=PASSWORD)
    client, token = office.client(), office.token("ana")["Authorization"].split()[1]
    sign_in(client, PASSWORD, "typed into the wrong field")
    sign_in(client, "ana")
    stored = b"".join(path.read_bytes() for path in office.data.rglob("*") if path.is_file()) + caplog.text.encode()
    assert not any(secret.encode() in stored for secret in (PASSWORD, token, client.get_cookie("searchapp").value))
    assert office.data.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "typed", "message"),
    [
        (["users", "add", "ana"], "short", "at least 12"),
        (["users", "add", "group:hr"], PASSWORD, "A name has"),
        (["users", "add", "ana", "--system-user", "no-such-user"], PASSWORD, "knows no user"),
        (["users", "remove", "ana"], None, "no account ana"),
        (["tokens", "add", "ana"], None, "no account ana"),
        (["tokens", "revoke", "1"], None, "no token"),
    ],
)
def test_a_mistaken_command_says_why_and_changes_nothing(tmp_path, arguments, typed, message):
    site = Office(tmp_path)
    done = site.cli(*arguments, typed=typed)
    assert done.exit_code == 1 and message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (site.data / "accounts.json").exists()
