"""The Flask application."""

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from searchapp.errors import SearchappError
from searchapp.resources import bundled
from searchapp.retrieval.library import Library
from searchapp.settings import Settings
from searchapp.web.api import api
from searchapp.web.context import json_response
from searchapp.web.guard import install_guard


def create_app(settings: Settings) -> Flask:
    app = Flask("searchapp", template_folder=bundled("templates"), static_folder=bundled("static"))
    app.extensions["library"] = Library(settings)
    install_guard(app, settings)
    app.register_blueprint(api)

    @app.errorhandler(SearchappError)
    def explain(error: SearchappError) -> Response:
        return json_response({"error": str(error)}, error.http_status)

    @app.errorhandler(HTTPException)
    def explain_http(error: HTTPException) -> Response:
        return json_response({"error": error.description}, error.code or 500)

    return app
