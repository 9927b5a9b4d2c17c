"""Tensors kept as products of small arrays, and their contraction."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError

MAX_CELLS = 10**8
_MOST_OPERATIONS = 10**10
# NumPy takes at least this many axes in one step. How many more depends on its version, and on the kind of step.
_SAFE_AXES = 32

# An index is a number that names an axis, as a letter does in einsum.
Indices = tuple[int, ...]
# An array, with the index of each of its axes.
Factor = tuple[Array, Indices]


@dataclass(frozen=True)
class FactoredTensor:
    """The product of `factors`, summed over every index that is in none of the `ports`.

    There is a port for each simple type, with an index for each axis of that type's space. Ports may share an index,
    which is how a vector is copied without a diagonal array.
    """

    factors: Sequence[Factor]
    ports: Sequence[Indices]

    @classmethod
    def of(cls, array: Array) -> "FactoredTensor":
        """Return the array as a single factor, with a port for each axis."""
        axes = tuple(range(array.ndim))
        return cls([(array, axes)], [(axis,) for axis in axes])

    @classmethod
    def joined(cls, tensors: Iterable["FactoredTensor"], links: Iterable[tuple[int, int]]) -> "FactoredTensor":
        """Return the tensors' product, in which each link ties two ports together and closes them.

        Ports are numbered through all the tensors.
        """
        factors: list[Factor] = []
        ports: list[Indices] = []
        index_count = 0
        for tensor in tensors:
            # Each tensor's indices are numbered afresh, so that no two tensors share one by chance.
            used = {index for _, indices in tensor.factors for index in indices}.union(*tensor.ports)
            new_index = {index: index_count + rank for rank, index in enumerate(sorted(used))}
            index_count += len(used)
            factors += [(array, tuple(new_index[index] for index in indices)) for array, indices in tensor.factors]
            ports += [tuple(new_index[index] for index in port) for port in tensor.ports]

        # For each index, the one that stands for all those that are tied to it.
        merged = list(range(index_count))
        closed_ports = set()
        for first, second in links:
            closed_ports |= {first, second}
            for first_index, second_index in zip(ports[first], ports[second], strict=True):
                replaced = merged[first_index]
                kept = merged[second_index]
                merged = [kept if index == replaced else index for index in merged]
        open_ports = [port for number, port in enumerate(ports) if number not in closed_ports]
        return cls(
            factors=[(array, tuple(merged[index] for index in indices)) for array, indices in factors],
            ports=[tuple(merged[index] for index in port) for port in open_ports],
        )

    def dense(self) -> Array:
        """Return the tensor as one array, with an axis for each index of each port.

        Every index must be in some factor. A contraction that would be too large or too slow is refused.
        """
        from opt_einsum import contract, contract_path

        factors = list(self.factors)
        sizes = {index: size for array, indices in factors for index, size in zip(indices, array.shape, strict=True)}
        output: list[int] = []
        for port in self.ports:
            for index in port:
                if index not in output:
                    output.append(index)
                    continue
                # einsum cannot put an index out twice, so an identity matrix copies it to a new one.
                copy = max(sizes) + 1
                sizes[copy] = sizes[index]
                factors.append((np.eye(sizes[index], dtype=np.float32), (index, copy)))
                output.append(copy)

        operands: list[Any] = []
        for array, indices in factors:
            operands += [array, list(indices)]
        path, plan = contract_path(*operands, output, optimize="greedy")
        if max(plan.largest_intermediate, math.prod(sizes[index] for index in output)) > MAX_CELLS:
            raise InputError(f"The contraction needs an array of over {MAX_CELLS:,} cells.")
        if plan.opt_cost > _MOST_OPERATIONS:
            raise InputError("The contraction would take too long.")
        try:
            return np.asarray(contract(*operands, output, optimize=path))
        except ValueError as error:
            if max(plan.scale_list) <= _SAFE_AXES:
                raise
            raise InputError("The contraction needs an array with too many axes.") from error
