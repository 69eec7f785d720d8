"""Arguments as views for the native calls, and outputs of the caller's kind."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ._constants import CV_32S
from ._error import error
from ._kinds import Kind, kind_of, known_kinds
from ._native import View

Array = TypeVar("Array")
Pair = Sequence[int]
Path = str | bytes | os.PathLike[str]
Layout = Literal["HW", "HWC", "CHW", "NHW", "NHWC", "NCHW"] | None
SourceLayout = Layout | Literal["NV12"]

_LISTS = list, tuple
_LAYOUTS: dict[str | None, str] = {
    None: "",
    **{name: name for name in ("HW", "HWC", "CHW", "NHW", "NHWC", "NCHW")},
}


def letters_of(layout: Layout) -> str:
    """Empty for the usual layout of an array's number of axes."""
    try:
        return _LAYOUTS[layout]
    except KeyError:
        raise error(f"layout is {layout!r}, not HW, HWC, CHW, NHW, NHWC or NCHW") from None


def read(array: Any, letters: str = "") -> tuple[Kind, View]:
    """It is copied only if its pixels are not packed, as in a transposed or reversed view."""
    kind = known_kinds.get(type(array)) or kind_of(array)
    view = kind.view(array, letters)
    if view.usable:
        return kind, view
    is_long = str(array.dtype).endswith("int64")  # cv2 takes these as int32 too
    view = kind.view(kind.packed(kind.converted(array, CV_32S) if is_long else array), letters)
    if not view.usable:
        raise error(f"the array's dtype is {array.dtype}, which OpenCV does not have")
    return kind, view


def read_interleaved(array: Any, layout: SourceLayout) -> tuple[Kind, View]:
    """For work that needs a pixel's channels side by side. A list of frames is a batch."""
    if layout is None and type(array) in known_kinds:
        return read(array)
    if isinstance(array, _LISTS):
        parts = [read_interleaved(each, layout) for each in array]
        return parts[0][0] if parts else kind_of(np.empty(0)), View([view for _, view in parts])
    if layout == "NV12":
        return read(_luma(array), "HW" if array.ndim == 2 else "NHW")
    letters = letters_of(layout)
    if letters.endswith("CHW"):
        return read(channels_last(array, letters), letters.replace("CHW", "HWC"))
    return read(array, letters)


def _luma(surface: Any) -> Any:
    kind_of(surface)  # which refuses what is no array
    if surface.ndim not in (2, 3) or surface.shape[-2] % 3:
        raise error(f"the shape is {tuple(surface.shape)}, and NV12 has (1.5 * height, width)")
    return surface[..., : surface.shape[-2] // 3 * 2, :]


def channels_last(array: Any, letters: str) -> Any:
    library = kind_of(array).library
    if array.ndim != len(letters):
        raise error(f"the array has {array.ndim} axes, and its layout {len(letters)}")
    return library.moveaxis(array, -3, -1)


def frame_shape(view: View, channels: int) -> tuple[int, ...]:
    """Of a result with the view's size, as cv2 has it: one channel gets no axis."""
    width, height = view.size
    shape = (view.shape[0], height, width) if view.is_batch else (height, width)
    return (*shape, channels) if channels > 1 or view.is_batch else shape


class Output(Generic[Array]):
    """The caller's `dst` if that has the result's shape and type, and else a new array."""

    __slots__ = ("array", "packed", "view")

    def __init__(
        self,
        kind: Kind,
        like: Array,
        shape: tuple[int, ...],
        depth: int,
        dst: Any = None,
        letters: str = "",
    ) -> None:
        self.array: Any
        self.packed: Any = None
        if dst is not None:
            if kind_of(dst).library is not kind.library:
                raise error(
                    f"the output is a {type(dst).__name__}, and the input a {type(like).__name__}"
                )
            kind.check_writable(dst)
            if dst.shape in (shape, (*shape, 1)) and dst.dtype == kind.dtypes[depth]:
                self.array = dst
                self.view = kind.view(dst, letters if dst.ndim == len(shape) else "")
                if not self.view.usable:
                    self.packed = kind.packed(dst)
                    self.view = kind.view(self.packed, letters)
                return
        self.array = kind.empty(like, shape, depth)
        self.view = kind.view(self.array, letters)

    def result(self) -> Array:
        if self.packed is not None:
            self.array[...] = self.packed
        result: Array = self.array
        return result


def existing_output(dst: Array) -> Output[Array]:
    """For a call that keeps some of its pixels."""
    kind = kind_of(dst)
    view = read(dst)[1]
    output = Output(kind, dst, view.shape, view.depth, dst)
    if output.array is not dst:
        raise error("the output has a dtype that OpenCV does not have")
    return output


def _output_like(
    kind: Kind, src: Array, view: View, depth: int, dst: Any, letters: str
) -> Output[Array]:
    shape = view.shape
    if not letters and len(shape) < 4 and view.channels == 1:
        shape = (shape[0], shape[1] if len(shape) > 1 else 1)
    return Output(kind, src, shape, view.depth if depth < 0 else depth & 7, dst, letters)


def map_pixels(
    call: Callable[..., None],
    src: Array,
    dst: Any,
    depth: int,
    layout: Layout,
    *arguments: Any,
    planar: bool = True,
) -> Array:
    """Makes a native call whose result has the input's shape. A depth below 0 is the input's.

    With `planar` it treats all channels alike, so that each plane can be a frame.
    """
    # The usual call, in few steps: each costs as much as a tenth of a launch.
    kind = known_kinds.get(type(src))
    if kind and layout is None and (view := kind.view(src, "")).keeps_shape:
        result: Array = dst
        if dst is None:
            result = kind.empty_like(src, view, depth)
        if type(result) is type(src) and view.goes_into(output := kind.view(result, ""), depth):
            if dst is not None:
                kind.check_writable(dst)
            call(view, output, *arguments)
            return result
    return _map_any(call, src, dst, depth, letters_of(layout), arguments, planar)


def given_output(src: Any, dst: Any) -> Any:
    """Many programs give the next argument in dst's place, and cv2 then ignores it."""
    if isinstance(dst, int | float) or (isinstance(dst, tuple) and not isinstance(src, _LISTS)):
        return None
    return dst


def _map_any(
    call: Callable[..., None],
    src: Array,
    dst: Any,
    depth: int,
    letters: str,
    arguments: tuple[Any, ...],
    planar: bool,
) -> Array:
    dst = given_output(src, dst)
    if isinstance(src, _LISTS):
        return cast(Array, _map_list(call, src, dst, depth, letters, arguments, planar))
    if letters.endswith("CHW") and not (planar and kind_of(src).view(src, letters).usable):
        moved = channels_last(src, letters), None if dst is None else channels_last(dst, letters)
        result = map_pixels(call, *moved, depth, "HWC" if letters == "CHW" else "NHWC", *arguments)
        return cast(
            Array, dst if result is moved[1] else kind_of(src).library.moveaxis(result, -1, -3)
        )
    kind, view = read(src, letters)
    output = _output_like(kind, src, view, depth, dst, letters)
    call(view, output.view, *arguments)
    return output.result()


def _map_list(
    call: Callable[..., None],
    src: Sequence[Any],
    dst: Any,
    depth: int,
    letters: str,
    arguments: tuple[Any, ...],
    planar: bool,
) -> list[Any]:
    if dst is not None and len(dst) != len(src):
        raise error(f"src has {len(src)} arrays, and dst {len(dst)}")
    if letters.endswith("CHW") and not planar:
        raise error("a list with a kernel for each channel needs its channels last")
    views, outputs = [], []
    for index, array in enumerate(src):
        kind, view = read(array, letters)
        views.append(view)
        outputs.append(
            _output_like(kind, array, view, depth, None if dst is None else dst[index], letters)
        )
    call(View(views), View([output.view for output in outputs]), *arguments)
    return [output.result() for output in outputs]


def host_values(values: Any, dtype: type[np.generic]) -> NDArray[Any]:
    """Numbers that the host reads, from lists or any kind of array."""
    if hasattr(values, "__dlpack__"):
        values = kind_of(values).on_host(values)
    return np.ascontiguousarray(values, dtype)


def taps(kernel: Any) -> NDArray[np.float64]:
    """As in cv2, a flat kernel is a column."""
    values = host_values(kernel, np.float64)
    if kernel is None or values.size == 0 or values.shape[2:] not in ((), (1,)):
        raise error("a kernel is a matrix of one channel, and this is not")
    return values.reshape(len(values), -1)


def pair(value: Pair | None, default: int = 0) -> Pair:
    return (default, default) if value is None else value
