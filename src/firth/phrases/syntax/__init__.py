"""Who does what to whom, in a typed phrase and in the corpus.

A typed phrase becomes a `_tree.Tree`, either from a parser's `_annotations` or by a `_guess`, which runs the `_tagger`,
makes `_chunks` and links them. Both ways end in `_reshaping`. `_corpus_clauses` finds the verbs' subjects and objects
in a whole corpus. All the guessing rests on `_word_classes`.
"""
