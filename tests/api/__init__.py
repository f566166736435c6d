"""The REST calls, tried on a real server."""
