"""The token stream and its positional index, in segments. The way in is `firth.Corpus`."""
