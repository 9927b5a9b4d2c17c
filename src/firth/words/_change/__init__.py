"""Change in the use of words, between sub-corpora or along a series of periods."""
