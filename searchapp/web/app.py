"""The Flask application."""

from flask import Flask

from searchapp.resources import bundled
from searchapp.retrieval.library import Library
from searchapp.settings import Settings
from searchapp.web.api import api
from searchapp.web.failures import install_failures
from searchapp.web.guard import install_guard
from searchapp.web.headers import secure
from searchapp.web.search_pages import search_pages
from searchapp.web.templating import install_templating


def create_app(settings: Settings) -> Flask:
    app = Flask("searchapp", template_folder=bundled("templates"), static_folder=bundled("static"))
    app.extensions["library"] = Library(settings)
    app.after_request(secure)
    install_templating(app)
    install_failures(app)
    install_guard(app, settings)
    for blueprint in api, search_pages:
        app.register_blueprint(blueprint)
    return app
