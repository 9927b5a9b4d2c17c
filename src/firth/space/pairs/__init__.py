"""All pairs of rows: exact searches, and approximate ones that report their recall.

A *query* is a row whose neighbours are wanted, and a *target* is any row that might be one of them. `_thesaurus` is
the way in, and `_methods` has the searches to choose from. Each proposes candidates, which `_problem` scores exactly.
"""
