"""Pregroup grammar (Lambek): each word has a type, and a phrase is grammatical if its types cancel down to one.

`_types` reads and writes types. A `_derivation` comes from a user's `_lexicon` by way of a `_chart`, or from a
dependency tree by `_typing`. `_drawing` shows it, and `_network` contracts tensors along it.
"""
