"""Decide what a run does: which pages move or go, which blocks are sent, and what a translator is told.

Start at `survey.py`, which plans a whole run. `planner.py` plans one pair, and `drafting.py` one page.
"""
