"""Who does what to whom, in a typed phrase and in the corpus."""
