import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import requests

from tests.access.office import Office


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def provider():
    port = free_port()
    command = [sys.executable, "-m", "oidc_provider_mock", "--port", str(port), "--require-nonce", "true"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://localhost:{port}"  # to a browser, another site than 127.0.0.1
        finally:
            process.terminate()


def provider_settings(provider, port):
    return f"""
        url = "http://127.0.0.1:{port}"
        oidc_issuer = "{provider}"
        oidc_client_id = "searchapp"
        oidc_client_secret = "sesame"
        admins = ["group:it"]
        members = ["group:staff"]
        [group_names]
        "5f3a-guid" = "60001"
    """


def test_people_sign_in_through_a_provider_and_find_what_their_groups_may(office, provider, browser):
    for subject, name, groups in (
        ("1", "Ana", ["/it", "5f3a-guid"]),
        ("2", "eve", ["staff"]),
        ("3", "ana", ["staff"]),
        ("4", "guest", []),
    ):
        claims = {"preferred_username": name, "groups": groups}
        requests.put(f"{provider}/users/{subject}", json=claims).raise_for_status()
    port = free_port()
    office.configure(provider_settings(provider, port))

    with office.serving("--port", port) as address, browser.new_context() as context:
        # The mock's page would load a stylesheet from the internet.
        context.route(lambda url: not url.startswith((address, provider)), lambda route: route.abort())
        page = context.new_page()

        def come_as(subject):
            context.clear_cookies()
            page.goto(f"{address}/search?q=canteen")
            assert "code_challenge=" in page.url
            if subject:
                page.fill("input[name=sub]", subject)
            page.get_by_role("button", name="Authorize" if subject else "Deny").click()
            page.wait_for_url(f"{address}/**")
            return page.inner_text("body")

        text = come_as("2")
        assert page.url == f"{address}/search?q=canteen"
        assert "soup" in text and "fortune" not in text and "Admin" not in text

        text = come_as("1")
        assert "fortune" in text and "Admin" in text
        page.get_by_role("button", name="Sign out").click()
        page.get_by_text("You are signed out").wait_for()
        assert context.request.get(f"{address}/api/search").status == 401

        assert "Someone else has signed in as ana" in come_as("3")
        assert "not among those who may use" in come_as("4")
        assert "Sign-in was refused" in come_as(None)
        assert context.request.get(f"{address}/api/search").status == 401


def test_a_code_that_this_browser_did_not_ask_for_signs_nobody_in(tmp_path, provider):
    office = Office(tmp_path)
    office.configure(provider_settings(provider, 80))
    asking, other = office.client(), office.client()
    requests.put(f"{provider}/users/5", json={"preferred_username": "ben", "groups": "staff"}).raise_for_status()
    answer = requests.post(asking.get("/sign-in/oidc").location, data={"sub": "5"}, allow_redirects=False)
    callback = "/sign-in/oidc/callback?" + answer.headers["Location"].partition("?")[2]
    assert [client.get(callback).status_code for client in (other, asking, asking)] == [401, 302, 401]


def test_a_provider_that_is_down_gives_a_clear_page(tmp_path):
    office = Office(tmp_path)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        office.configure(provider_settings(f"http://127.0.0.1:{deaf.getsockname()[1]}", 80))
        response = office.client().get("/sign-in/oidc")
    assert response.status_code == 503 and "does not answer" in response.text
