"""Results as JSON, the same for the command line and the API."""

import orjson


def to_json(value: object) -> bytes:
    """A dataclass with slots takes four times as long as one without."""
    return orjson.dumps(value, default=_named_tuple)


def _named_tuple(value: object) -> object:
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    raise TypeError(type(value))
