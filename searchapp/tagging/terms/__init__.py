"""Compound terms: finding candidates, and judging them."""
