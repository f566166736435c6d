"""Durable, numbered logs of events, and the leases of the jobs that read and write them."""
