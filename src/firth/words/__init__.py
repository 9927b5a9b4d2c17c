"""Uses of word–context matrices: clusters, classes, senses, spelling, roles and suggestions."""

from firth.words._change._shift import shift, timeline
from firth.words._classes import classify, train
from firth.words._clusters import cluster
from firth.words._expansion import expand
from firth.words._facts import facts
from firth.words._intervals import intervals
from firth.words._roles import roles, train_roles
from firth.words._senses import disambiguate, senses, train_senses
from firth.words._spelling import spell
from firth.words._suggestions import suggest
from firth.words._synonyms._candidates import synonyms
from firth.words._synonyms._solr import export_synonyms
from firth.words._thesauri import blend, place

__all__ = [
    "blend",
    "classify",
    "cluster",
    "disambiguate",
    "expand",
    "export_synonyms",
    "facts",
    "intervals",
    "place",
    "roles",
    "senses",
    "shift",
    "spell",
    "suggest",
    "synonyms",
    "timeline",
    "train",
    "train_roles",
    "train_senses",
]
