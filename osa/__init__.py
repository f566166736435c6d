"""Open Stream Analytics."""
