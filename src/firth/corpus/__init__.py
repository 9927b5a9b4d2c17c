"""The token stream and its positional index, in segments. The way in is `firth.Corpus`.

The words used throughout:

- A *document* has one *passage* of text for each of its fields.
- A *token* is one use of a word. Its *position* is its number in its segment, and its *break* says what stands
  between it and the token before, from nothing at all (`TIGHT`) to the start of a document.
- A *form* is a distinct spelling, and its *key* is that spelling folded, so that *Fox* and *fox* share a key.
- A *term* is what is counted or searched for: a key, a stem, a lemma, or several of them joined.
- A *live* document is one that has been neither removed nor left out by `where`.

Where things are:

- What is stored: `_segment`, `_index`, `_postings`, `_metadata`, `_check`.
- Changing it: `_indexer`, with `_shard`, `_batch` and `_merging`.
- Picking documents: `_where`, with `_columns` and `_comparing`.
- Finding words: `_lexicon`, `_matching`, `_lines`, `_concordance`, `_collocations`, and `_analyser` for searches.
- The terms that spaces count: `_stream`, with `_vocabulary` and `_phrases`.
"""
