"""Ranked retrieval over a store's index. Its public face is `Corpus.searcher`."""
