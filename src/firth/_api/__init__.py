"""`Corpus`, and what the applications above it share.

- `_corpus.Corpus` is what users hold. Its `store` (`_store.Store`) gives the latest `_commit.Commit`.
- `_word_space.WordSpace` is a commit with one word space, and `_models` saves what an application learns.
- `_arguments` checks what users pass to an application, and is its way in: `word_space_of(corpus, name)`.

The other modules each do the work of one method of `Corpus`, or of one public function.
"""
