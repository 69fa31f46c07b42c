"""The Flask application."""

from flask import Flask

from searchapp.resources import bundled
from searchapp.retrieval.library import Library
from searchapp.settings import Settings
from searchapp.web.api import api
from searchapp.web.curation.api import curation_api
from searchapp.web.curation.pages import curation_pages
from searchapp.web.document_pages import document_pages
from searchapp.web.failures import install_failures
from searchapp.web.guard import install_guard
from searchapp.web.headers import secure
from searchapp.web.links import IdConverter
from searchapp.web.search_pages import search_pages
from searchapp.web.templating import install_templating
from searchapp.web.term_pages import term_pages


def create_app(settings: Settings) -> Flask:
    app = Flask("searchapp", template_folder=bundled("templates"), static_folder=bundled("static"))
    app.extensions["library"] = Library(settings)
    app.url_map.converters["id"] = IdConverter
    app.url_map.merge_slashes = False
    app.after_request(secure)
    install_templating(app)
    install_failures(app)
    install_guard(app, settings)
    for blueprint in api, search_pages, document_pages, term_pages, curation_pages, curation_api:
        app.register_blueprint(blueprint)
    return app
