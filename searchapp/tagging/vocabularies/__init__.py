"""Curated taxonomies: SKOS, YAML and CSV files whose labels tag the documents that use them."""
