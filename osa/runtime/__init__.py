"""Puts the catalog's items to work: fills their logs, runs what is published, and reads the results."""
