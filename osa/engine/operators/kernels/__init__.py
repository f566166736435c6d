"""Loops that cannot be written over whole columns, compiled by Numba as their module is imported.

A kernel calls only functions of its own file: Numba's cache notices no change in any other.
Kernels allocate nothing, so their callers make room first.
"""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args

import numba
import numpy as np
from numba import types


def _array(element: Any, dimensions: int = 1, writable: bool = False) -> Any:
    return types.Array(element, dimensions, "C", readonly=not writable)


Int = Annotated[int, types.int64]
Float = Annotated[float, types.float64]
Ints = Annotated[np.ndarray, _array(types.int64)]
Floats = Annotated[np.ndarray, _array(types.float64)]
Bytes = Annotated[np.ndarray, _array(types.uint8)]
OutInts = Annotated[np.ndarray, _array(types.int64, writable=True)]
OutFloats = Annotated[np.ndarray, _array(types.float64, writable=True)]
OutBytes = Annotated[np.ndarray, _array(types.uint8, writable=True)]
IntTable = Annotated[np.ndarray, _array(types.int64, 2, writable=True)]
IdTable = Annotated[np.ndarray, _array(types.int32, 2, writable=True)]
FloatTable = Annotated[np.ndarray, _array(types.float64, 2, writable=True)]

F = TypeVar("F", bound=Callable[..., Any])

# With no allocation there is no need for Numba's runtime, whose reference counting would slow every inner call.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: F) -> F:
    """Compiles a function once, for the types that its parameters are annotated with."""
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(get_args(each.annotation)[1] for each in parameters)
    return cast(F, numba.njit(signature, cache=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """A part of a kernel."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def grown(array: np.ndarray, size: int, fill: int | None = None) -> np.ndarray:
    """The array, or a longer copy of it, with room for `size` entries. New ones are set to `fill`, if given."""
    if size <= len(array):
        return array
    # Touching memory is most of the cost, so room that need not be filled is taken generously: zeros come untouched.
    room = max(size, len(array) * (2 if fill else 4))
    longer = (np.zeros if fill == 0 else np.empty)((room, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    if fill:
        longer[len(array) :] = fill
    return longer


def no_ints(*width: int) -> np.ndarray:
    return np.empty((0, *width), np.int64)
