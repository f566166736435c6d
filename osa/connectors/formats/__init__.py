"""Turns the bytes of each format into tables of raw text, and results into files."""
