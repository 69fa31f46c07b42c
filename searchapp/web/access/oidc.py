"""Signing in through an OpenID Connect provider."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import OAuth
from flask import Blueprint, Flask, current_app, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from requests import RequestException

from searchapp.access.audit import audit
from searchapp.access.readers import of_vouched
from searchapp.access.sessions import Vouched
from searchapp.errors import UnavailableError
from searchapp.settings import Settings
from searchapp.web.access.identity import SignInError, check_member, identities
from searchapp.web.access.origin import client_address
from searchapp.web.access.sign_in import begin_session, destination

oidc = Blueprint("oidc", __name__)

_PATIENCE_SECONDS = 10
_LONGEST_DESTINATION = 1500  # it waits in a cookie, which holds 4 kB

_log = logging.getLogger("searchapp.access")


def install_oidc(app: Flask, settings: Settings) -> None:
    app.extensions["provider"] = OAuth(app).register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value() or None,
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": " ".join(dict.fromkeys(["openid", *settings.oidc_scopes.split()])),
            "code_challenge_method": "S256",
            "default_timeout": _PATIENCE_SECONDS,
        },
    )
    app.register_blueprint(oidc)


@oidc.get("/sign-in/oidc")
def start() -> ResponseReturnValue:
    session["next"] = destination() if len(destination()) <= _LONGEST_DESTINATION else "/"
    with _provider() as provider:
        response: ResponseReturnValue = provider.authorize_redirect(
            identities().settings.url.rstrip("/") + url_for(".finish")
        )
    return response


@oidc.get("/sign-in/oidc/callback")
def finish() -> ResponseReturnValue:
    settings = identities().settings
    with _provider() as provider:
        token = provider.authorize_access_token()
        if not (claims := token.get("userinfo")):
            raise SignInError("The identity provider sent no ID token. Its administrator must allow the scope openid.")
        is_partial = settings.oidc_name_claim not in claims or settings.oidc_groups_claim not in claims
        if is_partial and provider.server_metadata.get("userinfo_endpoint"):
            claims = {**provider.userinfo(token=token), **claims}
    vouched = _vouched(claims, settings)
    check_member(of_vouched(settings, vouched))
    identities().sessions.vouch(vouched, f"{claims['iss']} {claims['sub']}")
    begin_session(vouched.name)
    audit(settings, vouched.name.lower(), client_address(request, settings), "/sign-in/oidc", {})
    following = session.get("next", "/")
    session.clear()
    return redirect(following)


def _vouched(claims: Mapping[str, Any], settings: Settings) -> Vouched:
    name, groups = claims.get(settings.oidc_name_claim), claims.get(settings.oidc_groups_claim)
    if not isinstance(name, str) or not name.strip():
        raise SignInError(
            f"The identity provider sent no {settings.oidc_name_claim}. "
            f"An administrator must set oidc_name_claim to one of: {', '.join(sorted(claims))}."
        )
    if settings.oidc_name_claim == "email" and claims.get("email_verified") is False:
        raise SignInError("Your e-mail address is not verified. Verify it with the identity provider, then sign in.")
    if settings.oidc_groups_claim in claims.get("_claim_names", ()):
        remedy = "too many groups for a token: have the provider send only those assigned to this application"
        _log.warning(remedy, extra={"fields": {"who": name}})
    listed = groups if isinstance(groups, list) else [groups]
    return Vouched.of(name.strip(), [group for group in listed if isinstance(group, str)])


@contextmanager
def _provider() -> Iterator[Any]:
    try:
        yield current_app.extensions["provider"]
    except AuthlibBaseError as error:
        _log.warning("single sign-on failed", extra={"fields": {"error": error.error, "cause": error.description}})
        raise SignInError("Sign-in was refused, or took too long. Go to the first page to try again.") from error
    except RequestException as error:
        _log.error("the identity provider does not answer", extra={"fields": {"cause": str(error)}})
        raise UnavailableError("The identity provider does not answer. Try again, or tell an administrator.") from error
