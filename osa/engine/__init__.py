"""Computes explorations. It does no I/O and never reads the wall clock."""
