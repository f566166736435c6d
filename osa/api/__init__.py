"""The REST calls. A view reads the request, calls one function and writes the answer."""
