"""Finds patterns in each key's events.

Polars computes all that concerns one event: which variables it fits, and the operands of the remaining conditions.
A kernel runs the automaton and records which variable took which events. Polars then computes the measures from that.
"""
