"""What differs between the libraries whose arrays we take: their streams, and how they allocate."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _native
from ._error import error
from ._native import View

# By OpenCV's depth.
DTYPE_NAMES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")
_DTYPES = [np.dtype(name) for name in DTYPE_NAMES]


class Kind:
    """Any library with DLPack and the array API, such as JAX. Its calls wait for their results."""

    def __init__(self, library: Any) -> None:
        self.library = library
        self.dtypes = [getattr(library, name, None) for name in DTYPE_NAMES]
        self.view: Callable[[Any, str], View] = self._view  # some have a native one

    def _view(self, array: Any, layout: str) -> View:
        return _native.import_array(array.__dlpack__(), layout)

    def empty(self, like: Any, shape: Sequence[int], depth: int) -> Any:
        # Nothing else has seen this array, so it can be filled even if its library forbids that.
        array = self.library.empty(shape, dtype=self.dtypes[depth], device=like.device)
        if array.dtype != _DTYPES[depth]:
            raise error(f"{self.library.__name__} has no {DTYPE_NAMES[depth]} for the result")
        return array

    def empty_like(self, array: Any, view: View, depth: int) -> Any:
        """A depth below 0 is the array's."""
        return self.empty(array, view.shape, view.depth if depth < 0 else depth & 7)

    def packed(self, array: Any) -> Any:
        """A copy in the usual order."""
        return self.library.reshape(self.library.reshape(array, (-1,)), array.shape)

    def converted(self, array: Any, depth: int) -> Any:
        return array.astype(self.dtypes[depth])

    def on_host(self, array: Any) -> Any:
        return array

    def check_writable(self, array: Any) -> None:
        raise error(f"an array of {self.library.__name__} cannot be written to: use the result")


class NumPy(Kind):
    def __init__(self, library: Any) -> None:
        super().__init__(library)
        if library is np:
            self.view = _native.import_array

    def empty(self, like: Any, shape: Sequence[int], depth: int) -> Any:
        return self.library.ndarray(shape, _DTYPES[depth])

    def packed(self, array: Any) -> Any:
        return self.library.array(array, array.dtype.newbyteorder("="), order="C")

    def check_writable(self, array: Any) -> None:
        if not array.flags.writeable:
            raise error("the output array is read-only")


class CuPy(NumPy):
    def _view(self, array: Any, layout: str) -> View:
        # Quicker than its DLPack export.
        memory = array.data
        gpu = memory.device_id
        stream = self.library.cuda.get_current_stream(gpu).ptr
        return _native.describe_array(
            array, memory.ptr, gpu, array.shape, array.strides, array.dtype.char, stream, layout
        )

    def on_host(self, array: Any) -> Any:
        return array.get()

    def check_writable(self, array: Any) -> None:
        """All of CuPy's are."""


class Torch(Kind):
    def __init__(self, library: Any) -> None:
        super().__init__(library)
        if exchange := getattr(library.Tensor, "__dlpack_c_exchange_api__", None):
            self.view = partial(_native.exchange_array, exchange)

    def _view(self, array: Any, layout: str) -> View:
        """Before PyTorch 2.10."""
        view = _native.import_array(self.library.to_dlpack(array.detach()), layout)
        if array.is_cuda:
            view.use_stream(self.library.cuda.current_stream(array.device).cuda_stream)
        return view

    def empty(self, like: Any, shape: Sequence[int], depth: int) -> Any:
        # A microsecond quicker than with the shape as one argument.
        return self.library.empty(*shape, dtype=self.dtypes[depth], device=like.device)

    def empty_like(self, array: Any, view: View, depth: int) -> Any:
        return self.library.empty_like(array, dtype=None if depth < 0 else self.dtypes[depth & 7])

    def packed(self, array: Any) -> Any:
        return array.detach().clone(memory_format=self.library.contiguous_format)

    def converted(self, array: Any, depth: int) -> Any:
        return array.to(self.dtypes[depth])

    def on_host(self, array: Any) -> Any:
        return array.detach().cpu()

    def check_writable(self, array: Any) -> None:
        if array.requires_grad:
            raise error("the output tensor requires a gradient, which cvgpu does not give")


def _find_kind(array: Any) -> Kind:
    # A library that is not loaded has made no array, so none is imported here.
    for name, base, kind in (
        ("numpy", "ndarray", NumPy),
        ("torch", "Tensor", Torch),
        ("cupy", "ndarray", CuPy),
    ):
        library = sys.modules.get(name)
        if library and isinstance(array, getattr(library, base)):
            return kind(library)
    if hasattr(array, "__dlpack__") and hasattr(array, "__array_namespace__"):
        return Kind(array.__array_namespace__())
    if array is None:
        raise error("the image is None, as after a failed cv2.imread")
    raise error(f"a {type(array).__name__} is not an array of NumPy, PyTorch, CuPy or JAX")


known_kinds: dict[type, Kind] = {}


def kind_of(array: Any) -> Kind:
    kind = known_kinds.get(type(array))
    if kind is None:
        kind = known_kinds[type(array)] = _find_kind(array)
    return kind
