"""From a query to a page of results and its hierarchies. Everything starts from a `View`."""
