"""Change in the use of words, between sub-corpora or along a series of periods.

`_periods` sorts the documents into periods, and `_reprints` finds the passages that repeat. `_usage` gives each
document's use of a word as a vector. `_breaks` finds where those vectors differ most, and `_shuffles` tells that from
chance. `_typical` picks the contexts and lines that show the difference, and `_shift` makes the tables.
"""
