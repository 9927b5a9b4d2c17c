"""Steps that weight counts, so that telling contexts count for more than common ones.

Give them to `Counts.fit` or to a `Recipe`. They apply in the order given, and a cell that is zero stays zero.

>>> import firth, numpy
>>> counts = firth.read_counts(numpy.array([[3, 1], [1, 3]]))
>>> counts.fit(firth.weight.PPMI(), firth.weight.Normalise()).vectors.toarray().tolist()
[[1.0, 0.0], [0.0, 1.0]]

To add a weighting to firth, follow the steps at the top of `firth/space/_weighting.py`.
"""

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
