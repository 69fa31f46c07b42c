"""What went wrong: as JSON under /api, and as a page elsewhere."""

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

from searchapp.errors import SearchappError
from searchapp.web.context import json_response

_HEADINGS = {403: "Not allowed", 404: "Not found", 500: "Something went wrong", 503: "Not available just now"}


def install_failures(app: Flask) -> None:
    @app.errorhandler(SearchappError)
    def explain(error: SearchappError) -> Response:
        return _failure(str(error), error.http_status)

    @app.errorhandler(HTTPException)
    def explain_http(error: HTTPException) -> Response:
        response = _failure(error.description or error.name, error.code or 500)
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
        return response


def _failure(message: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return json_response({"error": message}, status)
    heading = _HEADINGS.get(status, "That did not work")
    return Response(render_template("error.html", heading=heading, message=message), status)
