"""Dependency parses as one graph, whose links can be followed up to a head or down to a dependent."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.contexts._parse_scheme import in_common_scheme
from firth.text._tokens import Layer


@dataclass(frozen=True)
class Graph:
    """The links that leave node `i` are at `offsets[i]:offsets[i + 1]` in `neighbours` and `links`.

    `neighbours` says where each goes, and `links` its kind. For the relation `relations[r]`, the kind `2r` goes down
    to a dependent, and `2r + 1` up to a head.
    """

    offsets: Array
    neighbours: Array
    links: Array
    relations: list[str]

    @property
    def link_names(self) -> list[str]:
        """The name of each kind of link, such as `obj` for the way down and `obj-of` for the way up."""
        return [name for relation in self.relations for name in (relation, f"{relation}-of")]

    def follow(self, nodes: Array) -> tuple[Array, Array, Array]:
        """Return, for each link of each node: the index in `nodes` that it leaves, where it goes, and its kind."""
        origins, places = members_of_runs(self.offsets, nodes)
        return origins, self.neighbours[places], self.links[places]


def members_of_runs(offsets: Array, runs: Array) -> tuple[Array, Array]:
    """List the places in some runs, where run `i` is `offsets[i]:offsets[i + 1]`.

    Returns two parallel arrays: the index in `runs` that each place belongs to, and the place.
    """
    lengths = offsets[runs + 1] - offsets[runs]
    owners = np.repeat(np.arange(len(runs)), lengths)
    places = np.arange(len(owners)) + (offsets[runs] - offsets_of(lengths)[:-1])[owners]
    return owners, places


def graph_of(distances: Array, labels: Layer, words: Layer, nodes: Array, *, raw: bool) -> Graph:
    """Return the graph of some parsed tokens, in the common scheme unless it is to be `raw`.

    Each token has a distance to its head (0 for a root), a label, a folded word and a node. The tokens of a
    multi-word term share one node. A link within a node, or with an empty label, is left out.
    """
    heads = np.arange(len(distances)) + distances
    if not raw:
        heads, labels = in_common_scheme(heads, labels, words)
    labels = labels.sorted()
    is_named = np.array([bool(label) for label in labels.values])
    dependents = np.flatnonzero((nodes != nodes[heads]) & is_named[labels.ids])
    lower_nodes = nodes[dependents]
    upper_nodes = nodes[heads[dependents]]
    down_links = 2 * labels.ids[dependents]

    sources = np.concatenate([upper_nodes, lower_nodes])
    order = np.argsort(sources, kind="stable")
    return Graph(
        offsets=offsets_of(np.bincount(sources, minlength=nodes.max(initial=-1) + 1)),
        neighbours=np.concatenate([lower_nodes, upper_nodes])[order],
        links=np.concatenate([down_links, down_links + 1])[order],
        relations=labels.values,
    )
