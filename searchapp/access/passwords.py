"""Passwords, and the digests of secrets that we made ourselves."""

import hashlib
import unicodedata

from werkzeug.security import check_password_hash, generate_password_hash

from searchapp.errors import SearchappError

SHORTEST = 12
_METHOD = "scrypt:32768:8:3"


def hash_password(password: str) -> str:
    if len(password) < SHORTEST:
        raise SearchappError(f"That password is too short. Use at least {SHORTEST} characters; a few words do well.")
    return generate_password_hash(_plain(password), _METHOD)


def is_password(stored: str, password: str) -> bool:
    """Takes as long when nothing is stored, so that the time tells nobody which accounts exist."""
    return check_password_hash(stored or f"{_METHOD}$none$", _plain(password))


def digest(secret: str) -> str:
    """A random secret cannot be guessed, so a quick hash does."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _plain(password: str) -> str:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password)
