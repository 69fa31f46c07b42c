"""The hierarchies beside a result set."""
