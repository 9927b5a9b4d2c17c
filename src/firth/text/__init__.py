"""Tokens, sentences, term maps and annotation. `Terms` is public as `firth.Terms`."""
