"""Uses of word–context matrices: clusters, classes, senses, spelling and suggestions."""

from firth.words._classes import classify, train
from firth.words._clusters import cluster
from firth.words._senses import disambiguate, learn_senses, senses
from firth.words._spelling import spell
from firth.words._suggestions import suggest

__all__ = ["classify", "cluster", "disambiguate", "learn_senses", "senses", "spell", "suggest", "train"]
