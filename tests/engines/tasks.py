"""For workers to import."""

import os
import threading

from searchapp.errors import NotFoundError


def obey(order):
    if order == "hang":
        threading.Event().wait()
    if order == "crash":
        os._exit(9)
    if order == "raise":
        raise NotFoundError("as asked")
    return order


def password(settings):
    return settings.opensearch_password.get_secret_value()
