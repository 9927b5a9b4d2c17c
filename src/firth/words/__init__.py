"""What word–context matrices are good for: clusters, classes, senses, synonyms, change over time and more.

Each function is what a `firth words` command calls. Most take a `Corpus` and the name of a word `space`, and return a
table. To add a command:

1. Write the function, and a frozen dataclass for its rows, in a new module here. `expand`, in `_expansion.py`,
   is a model. `word_space_of` opens the space, `_arguments.py` checks words and examples, and `_vectors.py` gives
   vectors. To keep what it learns in the store, see `_examples.py`.
2. Import it below and list it in `__all__`. That makes its name, parameters and columns a promise to users.
3. Add the command to `cli/_word_commands.py`, where `cluster` is a model. It only parses, calls the function and
   shows the table. In `tests/test_parity.py`, add it to `VERBS`, and to `COMMANDS_WITHOUT_ROUTES` unless you serve it.
4. Describe it in `docs/words.md`, and test it in `tests/words/`. Then run `docs/reference/generate.py` and
   `python -m tests.test_surface`, which write the reference and record the promise.

This package stands beside `documents`, `phrases` and `relations`, and imports none of them, except that `_facts.py`
uses relational search.
"""

from firth.words._change._shift import shift, timeline
from firth.words._classes import classify, train
from firth.words._clusters import cluster
from firth.words._expansion import expand
from firth.words._facts import facts
from firth.words._intervals import intervals
from firth.words._roles import roles, train_roles
from firth.words._sense_tagging import disambiguate, train_senses
from firth.words._senses import senses
from firth.words._spelling import spell
from firth.words._suggestions import suggest
from firth.words._synonyms._candidates import synonyms
from firth.words._synonyms._review import merge_review, read_review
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
    "merge_review",
    "place",
    "read_review",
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
