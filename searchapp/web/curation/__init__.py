"""Curation in the browser and through the API."""
