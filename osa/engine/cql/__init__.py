"""Continuous queries: their grammar, and the steps that they come down to."""
