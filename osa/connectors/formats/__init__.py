"""Turns the bytes of each format into columns of raw values, and results into files."""
