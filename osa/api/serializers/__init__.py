"""The form of each request and answer, which is also what the OpenAPI document says."""
