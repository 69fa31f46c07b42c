"""The errors that people can act on. Each message is one line that names the cause and the remedy."""


class SearchappError(Exception):
    """Shown as it is, without a traceback."""

    http_status = 400


class QueryError(SearchappError):
    """A request past a stated limit, or with a value that means nothing."""


class NotFoundError(SearchappError):
    """No such thing, or none that this reader may know of."""

    http_status = 404


class UnavailableError(SearchappError):
    """Something that the work depends on is missing for now: the index, a model, the engine."""

    http_status = 503
