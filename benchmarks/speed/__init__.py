"""A faceted search, beside OpenSearch, Meilisearch and Whoosh."""
