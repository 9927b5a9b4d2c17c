"""`Corpus`: the one object that ties reading, the store, the index and spaces together."""
