"""One run: what changed, its stages, publishing."""
