"""Counts, weights, reductions, neighbours and explanations, for rows of any kind.

The public names are `firth.Counts`, `firth.Space`, and the steps in `firth.weight` and `firth.reduce`.

    Counts ── fit(steps) ──> Space       what users hold: `_counts`, `_space`
    Rows   ── Model.fit ───> Model       the arrays inside them: `_rows`, `_sparse`, `_model`

- Steps: `_step` says what all have in common, `_weighting` how to write a weighting, and `_reduction` a reduction.
- Comparing rows: `_measures` has the formulas, and `_scoring` works them out.
- Questions: `_lookup`, `_query`, `_neighbours`, `_explain`, `_dimensions`, and `pairs` for all the rows at once.
- Fast sparse products: `_tiles`, on `_kernels` and `_simd`.

Nothing here knows of text. What a space needs of it, it asks of a `_source.Source`.
"""
