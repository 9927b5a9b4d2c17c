"""Relations between words: analogies, paraphrases, classes of relation, and taxonomies."""

from firth.relations._relations import Relations

__all__ = ["Relations"]
