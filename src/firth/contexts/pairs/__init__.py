"""Pairs of terms, and the patterns that join them in the text.

A pair such as *mason:stone* has two *members*. A *mention* is a place where a member stands, and a *meeting* is two
mentions close together. What lies between them, with any of its words made `*`, is a *pattern*: `X works with Y`.

- `_members` reads pairs, and finds their members' mentions.
- `_meetings` finds the meetings among some mentions.
- `_search` does both for given pairs, and turns their meetings into patterns.
- `_mining` chooses pairs when none are given.
- `_patterns` is the context `Patterns`, which makes a matrix of all this.
"""
