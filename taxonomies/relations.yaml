# Indicators of relations.
