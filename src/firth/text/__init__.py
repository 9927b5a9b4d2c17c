"""From a text to its tokens, and from tokens to the terms that are counted. `Terms` is public as `firth.Terms`.

A *token* is one occurrence of a word, and its *form* is its spelling in the text. Punctuation is not a token: it is
recorded as the *break* before the next one. A *term* is what several forms count as, such as their stem. Equal terms
share a *key*, and are shown by a *label*. A *passage* is one field of one document.

- `_document`: a document as a reader hands it over.
- `_tokeniser`: the built-in tokeniser. Its rules are in `_scan`, and the kinds of character in `_characters`.
- `_annotators`: other people's tokenisers and parsers. `_annotated` puts their output in the store's form.
- `_tokens`: the arrays that either route ends in.
- `_fold` and `_terms`: from forms to keys and labels.
- `_english`: word lists for English that has not been parsed.
"""
