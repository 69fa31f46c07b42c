"""Relations that a sentence states with an indicator, such as "is a"."""
