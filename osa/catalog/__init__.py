"""The items that users save: their names, dependencies, published versions and files."""
