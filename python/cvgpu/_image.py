"""cv2's resize and cvtColor. What a GPU lacks, such as INTER_CUBIC or HSV, takes host arrays."""

from collections.abc import Callable
from typing import Any, cast

from . import _native
from ._arrays import (
    Array,
    Layout,
    Output,
    Pair,
    channels_last,
    given_output,
    letters_of,
    pair,
    read,
)
from ._constants import (
    ALGO_HINT_DEFAULT,
    COLOR_YUV2BGRA_NV12,
    COLOR_YUV2BGRA_NV21,
    COLOR_YUV2RGBA_NV12,
    COLOR_YUV2RGBA_NV21,
    CV_8U,
    INTER_LINEAR,
)
from ._error import error
from ._kinds import kind_of, known_kinds
from ._native import View

_ShapeOf = Callable[..., tuple[Pair, int]]
_WITH_ALPHA = COLOR_YUV2RGBA_NV12, COLOR_YUV2BGRA_NV12, COLOR_YUV2RGBA_NV21, COLOR_YUV2BGRA_NV21


def _prepare(
    shape_of: _ShapeOf, src: Any, dst: Any, letters: str, arguments: tuple[Any, ...]
) -> tuple[View, Output[Any]]:
    kind, view = read(src, letters)
    (width, height), channels = shape_of(view, *arguments)
    frames = view.shape[: max(letters.find("H"), 0) if letters else view.is_batch]
    if "CHW" in letters:
        return view, Output(kind, src, (*frames, height, width), view.depth, dst, letters)
    has_axis = channels > 1 or letters.endswith("C") or (view.is_batch and not letters)
    shape = (*frames, height, width, channels) if has_axis else (*frames, height, width)
    letters += "C" * (has_axis and letters.endswith("W"))
    return view, Output(kind, src, shape, view.depth, dst, letters)


def _map_frames(
    call: Callable[..., None], shape_of: _ShapeOf, src: Any, dst: Any, letters: str, *arguments: Any
) -> Any:
    """Makes a native call whose result has a shape of its own."""
    # The usual call, in few steps, as in map_pixels.
    kind = known_kinds.get(type(src))
    if kind and dst is None and not letters:
        view = kind.view(src, "")
        if view.usable and not view.is_batch:
            (width, height), channels = shape_of(view, *arguments)
            shape = (height, width, channels) if channels > 1 else (height, width)
            result = kind.empty(src, shape, view.depth)
            call(view, kind.view(result, ""), *arguments)
            return result
    dst = given_output(src, dst)
    if not isinstance(src, list | tuple):
        view, output = _prepare(shape_of, src, dst, letters, arguments)
        call(view, output.view, *arguments)
        return output.result()
    if dst is not None and len(dst) != len(src):
        raise error(f"src has {len(src)} arrays, and dst {len(dst)}")
    targets = [None] * len(src) if dst is None else dst
    jobs = [_prepare(shape_of, *arrays, letters, arguments) for arrays in zip(src, targets)]
    call(View([view for view, _ in jobs]), View([output.view for _, output in jobs]), *arguments)
    return [output.result() for _, output in jobs]


def resize(
    src: Array,
    dsize: Pair | None,
    dst: Array | None = None,
    fx: float = 0,
    fy: float = 0,
    interpolation: int = INTER_LINEAR,
    *,
    layout: Layout = None,
) -> Array:
    """Resizes to dsize, which is (width, height), or else by the factors."""
    arguments = pair(dsize), fx, fy, interpolation
    calls = _native.resize, _native.resized_shape
    return cast(Array, _map_frames(*calls, src, dst, letters_of(layout), *arguments))


def cvtColor(
    src: Array,
    code: int,
    dst: Array | None = None,
    dstCn: int = 0,
    hint: int = ALGO_HINT_DEFAULT,
    *,
    layout: Layout = None,
) -> Array:
    """Converts colour, with cv2's bits for integers. Every hint gives that result."""
    letters = letters_of(layout)
    calls = _native.cvtColor, _native.converted_shape
    if "CHW" not in letters:
        return cast(Array, _map_frames(*calls, src, dst, letters, code, dstCn))
    if isinstance(src, list | tuple):
        raise error("a list of frames to convert needs its channels last")
    moved = channels_last(src, letters), None if dst is None else channels_last(dst, letters)
    result = _map_frames(*calls, *moved, letters.replace("CHW", "HWC"), code, dstCn)
    return cast(Array, dst if result is moved[1] else kind_of(src).library.moveaxis(result, -1, -3))


def cvtColorTwoPlane(
    src1: Array, src2: Array, code: int, dst: Array | None = None, hint: int = ALGO_HINT_DEFAULT
) -> Array:
    """Converts NV12 or NV21 from its luma and its two channels of chroma."""
    kind, luma = read(src1)
    width, height = luma.size
    output = Output(kind, src1, (height, width, 3 + (code in _WITH_ALPHA)), CV_8U, dst)
    _native.cvtColorTwoPlane(luma, read(src2)[1], output.view, code)
    return output.result()
