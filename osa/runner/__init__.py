"""Drives a plan over its input: the one driver of previews, published runs and `osa run`."""
