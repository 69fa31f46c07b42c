"""Enterprise search that builds a taxonomy from every result set."""
