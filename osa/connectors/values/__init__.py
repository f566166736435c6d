"""Gives raw values their field types. What does not fit becomes null, and is never cut to fit."""
