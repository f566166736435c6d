"""The operator of a continuous query, and those of its steps. `plan.relations` says what flows between them."""
