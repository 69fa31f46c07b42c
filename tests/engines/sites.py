import json

from tests.support import Site


def site_on(url, root, **more):
    """An installation on the OpenSearch at this address; without one, on the embedded engine."""
    settings = {"meaning": False, "workers": 1, "opensearch_url": url, "opensearch_replicas": 0} | more
    return Site(root, "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
