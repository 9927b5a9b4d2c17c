"""Candidate synonyms for a person to review, and the file that a search engine loads."""
