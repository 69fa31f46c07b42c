"""The engine for clusters: OpenSearch. docs/scaling.md tells how to run it."""
