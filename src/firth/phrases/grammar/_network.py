"""Tensors kept as products of small arrays, and their contraction."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError

MAX_CELLS = 10**8
_MOST_OPERATIONS = 10**10

Indices = tuple[int, ...]


@dataclass(frozen=True)
class Tensor:
    """The product of `factors`, summed over every index that is in none of the `ports`.

    There is a port for each simple type, with an index for each axis of that type's space. Ports may share an index,
    which is how a vector is copied without a diagonal array.
    """

    factors: Sequence[tuple[Array, Indices]]
    ports: Sequence[Indices]

    @classmethod
    def of(cls, array: Array) -> "Tensor":
        return cls([(array, tuple(range(array.ndim)))], [(axis,) for axis in range(array.ndim)])

    @classmethod
    def joined(cls, tensors: Iterable["Tensor"], links: Iterable[tuple[int, int]]) -> "Tensor":
        """Their product, in which each link ties two ports together. Ports are counted through all the tensors."""
        factors, ports, fresh = list[tuple[Array, Indices]](), list[Indices](), count()
        for tensor in tensors:
            every = sorted({i for _, own in tensor.factors for i in own}.union(*tensor.ports))
            names = {index: next(fresh) for index in every}
            factors += [(array, tuple(map(names.__getitem__, own))) for array, own in tensor.factors]
            ports += [tuple(map(names.__getitem__, port)) for port in tensor.ports]
        same, tied = list(range(next(fresh))), set[int]()
        for first, second in links:
            tied |= {first, second}
            for a, b in zip(ports[first], ports[second], strict=True):
                old, new = same[a], same[b]
                same = [new if index == old else index for index in same]
        return cls(
            [(array, tuple(same[i] for i in own)) for array, own in factors],
            [tuple(same[i] for i in port) for at, port in enumerate(ports) if at not in tied],
        )

    def dense(self) -> Array:
        """An axis for each index of each port. Every index must be in some factor."""
        from opt_einsum import contract, contract_path

        factors, axes = list(self.factors), list[int]()
        sizes = {index: size for array, own in factors for index, size in zip(own, array.shape, strict=True)}
        for index in (index for port in self.ports for index in port):
            if index in axes:
                sizes[copy := max(sizes) + 1] = sizes[index]
                factors.append((np.eye(sizes[index], dtype=np.float32), (index, copy)))
            axes.append(copy if index in axes else index)
        operands = [*(part for array, own in factors for part in (array, list(own))), axes]
        path, plan = contract_path(*operands, optimize="greedy")
        if max(plan.largest_intermediate, math.prod(sizes[index] for index in axes)) > MAX_CELLS:
            raise InputError(f"The contraction needs an array of over {MAX_CELLS:,} cells.")
        if plan.opt_cost > _MOST_OPERATIONS:
            raise InputError("The contraction would take too long.")
        return np.asarray(contract(*operands, optimize=path))
