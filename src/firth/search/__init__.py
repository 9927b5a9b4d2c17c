"""Ranked retrieval over a store's index. Its public face is `Corpus.searcher`.

A query goes through these steps, which `_engine` runs for `_searcher`:

1. `_choices` applies the searcher's settings to the latest commit. `_collection` and `_postings` show that commit as
   a term–document matrix.
2. `_reader` turns the query into the tree of `_query`: as plain words through `_analysis` and `_annotated`, or as
   Lucene's syntax through `_lucene_parser`, `_lucene` and `_filters`.
3. `_matching` finds the documents that match, with `_positions` for phrases and `_spellings` for wildcards.
4. `_scoring` has one of `_rankers` score them in `_parts`, with `_weights`, `_latent`, `_expansion` and `_pagerank`.
5. `_order` picks the best, and `_hits` presents them, with `_documents` and `_snippets`.

`_batch` and `_kernels` are a short cut through steps 3 to 5 for many plain queries.
"""
