"""Multiple-choice analogy questions, made from clusters of pairs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from firth._base._errors import InputError
from firth.relations._clusters import ClusteredRelation


@dataclass(frozen=True)
class Question:
    """A question as `firth relations choose` reads it. `relation` is the label of its cluster."""

    stem: str
    answer: str
    distractor1: str
    distractor2: str
    distractor3: str
    relation: str


def questions_from(clustered: Sequence[ClusteredRelation], k: int, seed: int) -> list[Question]:
    """Return up to `k` questions, taking the clusters in turn.

    The stem and the answer are from the more typical half of one cluster, and each distractor from another cluster.
    """
    clusters: dict[int, list[ClusteredRelation]] = {}
    for row in clustered:
        if row.cluster is not None:
            clusters.setdefault(row.cluster, []).append(row)
    if len(clusters) < 4:
        raise InputError(f"Questions need four clusters or more, and these pairs make {len(clusters)}.")
    chance = random.Random(seed)
    unused = {number: rows[: max(2, len(rows) // 2)] for number, rows in clusters.items()}
    for rows in unused.values():
        chance.shuffle(rows)
    questions: list[Question] = []
    while len(questions) < k and any(len(rows) > 1 for rows in unused.values()):
        for number, rows in unused.items():
            if not rows:
                continue
            stem = rows.pop()
            stem_words = set(stem.item.split(":"))
            answer = next((row for row in rows if stem_words.isdisjoint(row.item.split(":"))), None)
            if answer:
                rows.remove(answer)
                others = chance.sample(sorted(clusters.keys() - {number}), 3)
                first, second, third = [chance.choice(clusters[other]).item for other in others]
                questions.append(Question(stem.item, answer.item, first, second, third, stem.label))
    return questions[:k]
