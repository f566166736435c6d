"""Puts the server together: settings, routes, and the ASGI and Celery applications."""
