"""Named entities: people, organisations, places and the other types of the scheme."""
