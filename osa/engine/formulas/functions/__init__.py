"""The built-in functions, a module for each category. Importing a module registers its functions."""

from osa.engine.formulas.functions import conditions, conversion, dates, maths, operators, summaries, text

__all__ = ["conditions", "conversion", "dates", "maths", "operators", "summaries", "text"]
