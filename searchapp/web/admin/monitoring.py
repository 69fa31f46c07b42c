"""For the programs that watch the service: its health, Prometheus metrics, and a line for each request."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter

from flask import Blueprint, Flask, Response, current_app, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from searchapp.access.sessions import ForbiddenError
from searchapp.errors import UnavailableError
from searchapp.indexing.watch import latest_run
from searchapp.records import OWNER
from searchapp.retrieval.status import status
from searchapp.settings import Settings
from searchapp.storage.engines.queries import Words
from searchapp.web.access.identity import bearer_token, is_same
from searchapp.web.access.origin import client_address
from searchapp.web.admin.counters import BOUNDS, KINDS, Counters
from searchapp.web.context import json_response, library

monitoring = Blueprint("monitoring", __name__)

_SEARCHES = ("/search", "/api/search")

_log = logging.getLogger("searchapp.requests")


def install_monitoring(app: Flask, settings: Settings) -> None:
    counters = app.extensions["counters"] = Counters(settings)
    app.register_blueprint(monitoring)

    @app.before_request
    def start_clock() -> None:
        g.started = perf_counter()

    @app.after_request
    def count(response: Response) -> Response:
        seconds = perf_counter() - g.started
        counters.add("search" if request.path in _SEARCHES else "other", response.status_code, seconds)
        if settings.log_requests:
            _log_request(response, seconds, settings)
        return response


def is_scraper(settings: Settings) -> bool:
    secret = settings.metrics_token.get_secret_value()
    return bool(secret) and is_same(bearer_token(request), secret)


@monitoring.get("/health")
def health() -> Response:
    """Anyone may ask, so it says no more than this."""
    try:
        with library().view(OWNER) as view:
            view.match(Words("name", ("health",)))  # the engine may be on other machines
            return json_response({"status": "ok"})
    except UnavailableError as error:
        _log.error("unhealthy", extra={"fields": {"cause": str(error)}})
        return json_response({"status": "unavailable"}, 503)


@monitoring.get("/metrics")
def metrics() -> Response:
    if not (g.may_administer or is_scraper(library().settings)):
        raise ForbiddenError("Metrics are for administrators. Set metrics_token, and send it as a bearer token.")
    return Response(generate_latest(_Metrics()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _of_requests(current_app.extensions["counters"])
        yield from _of_reindexing(library().settings)
        with suppress(UnavailableError):
            yield from _of_index(library().settings)


def _of_requests(counters: Counters) -> Iterator[Metric]:
    answered = CounterMetricFamily("searchapp_requests", "Requests answered", labels=["kind", "status"])
    durations = HistogramMetricFamily("searchapp_request_seconds", "Time to answer", labels=["kind"])
    for kind in KINDS:
        for code, count in counters.statuses(kind).items():
            answered.add_metric([kind, str(code)], count)
        counts, seconds = counters.durations(kind)
        bounds = map(floatToGoString, BOUNDS)
        durations.add_metric([kind], list(zip(bounds, counts, strict=True)), seconds)
    yield from (answered, durations)


def _of_reindexing(settings: Settings) -> Iterator[Metric]:
    if run := latest_run(settings):
        yield GaugeMetricFamily("searchapp_reindex_running", "Whether a run is under way", run.outcome == "running")
        has_failed = run.outcome == "failed" or bool(run.failures)
        yield GaugeMetricFamily("searchapp_reindex_failed", "Whether the latest run failed, in part too", has_failed)
        yield GaugeMetricFamily("searchapp_reindex_timestamp_seconds", "When a run last reported", run.updated)


def _of_index(settings: Settings) -> Iterator[Metric]:
    state = status(settings)
    yield GaugeMetricFamily("searchapp_documents", "Documents in the index", state.documents)
    published = state.published.timestamp()
    yield GaugeMetricFamily("searchapp_published_timestamp_seconds", "When the index last changed", published)
    for name, meaning, label, counts in (
        ("problems", "Files that could not be read", "reason", Counter(one.reason for one in state.problems)),
        ("waiting_documents", "Documents that a stage has still to do", "stage", state.waiting),
    ):
        gauge = GaugeMetricFamily(f"searchapp_{name}", meaning, labels=[label])
        for value, count in counts.items():
            gauge.add_metric([value], count)
        yield gauge


def _log_request(response: Response, seconds: float, settings: Settings) -> None:
    """Without the query string, which holds what people search for and a provider's one-time codes."""
    fields = {
        "method": request.method,
        "path": request.path,
        "status": response.status_code,
        "ms": round(1000 * seconds, 1),
        "who": g.reader.name if g.get("reader") else None,
        "origin": client_address(request, settings),
    }
    _log.info("request", extra={"fields": fields})
