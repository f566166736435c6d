"""Summaries over windows.

A key's events are gathered in cells: one for each event, session or stretch of time between window bounds. Any window
is then a run of cells. The window operators say which runs are due; an accumulator summarizes a run and knows nothing
of windows.
"""
