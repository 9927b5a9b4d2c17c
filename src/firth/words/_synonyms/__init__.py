"""Candidate synonyms for a person to review, and the file that a search engine loads.

`_space` builds a space with phrases. `_ranking` finds its likeliest pairs, `_kinds` flags those that may be something
else, and `_candidates` gives each its evidence. `_review` reads and renews the reviewer's sheet, `_decisions` checks
what it says, and `_solr` writes the accepted pairs.
"""
