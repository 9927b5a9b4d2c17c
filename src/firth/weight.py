"""Steps that weight counts."""

from firth.space._adjustments import Balance, Decorrelate, Select, Threshold
from firth.space._association import PMI, PPMI, ChiSquared, Dice, LocalPMI, LogLikelihood, TScore
from firth.space._retrieval_weights import BM25, LogEntropy, Normalise, Pivoted, TfIdf

__all__ = [
    "BM25",
    "PMI",
    "PPMI",
    "Balance",
    "ChiSquared",
    "Decorrelate",
    "Dice",
    "LocalPMI",
    "LogEntropy",
    "LogLikelihood",
    "Normalise",
    "Pivoted",
    "Select",
    "TScore",
    "TfIdf",
    "Threshold",
]
