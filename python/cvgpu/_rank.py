"""cv2's morphology and median. `channels` lists those to filter; the others keep their values."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Layout, Pair, map_pixels, pair, read, taps
from ._constants import BORDER_CONSTANT, MORPH_DILATE, MORPH_ERODE
from ._error import error

BorderValue = float | Sequence[float] | None
Channels = Sequence[int] | None

_NEUTRAL = (sys.float_info.max,) * 4
_ALL_CHANNELS = 2**32 - 1
_NO_ELEMENT = read(np.empty((0, 0), np.uint8))[1]


def _mask_of(channels: Channels) -> int:
    if channels is None:
        return _ALL_CHANNELS
    if not all(0 <= channel < 4 for channel in channels):
        raise error(f"channels is {channels!r}, not a list of numbers from 0 to 3")
    return sum({1 << int(channel) for channel in channels})


def _element(kernel: Any) -> _native.View:
    if kernel is None or (hasattr(kernel, "__len__") and not len(kernel)):
        return _NO_ELEMENT
    return read(
        kernel if type(kernel) is np.ndarray and kernel.dtype == np.uint8 else taps(kernel)
    )[1]


def getStructuringElement(
    shape: int, ksize: Pair, anchor: Pair | None = (-1, -1)
) -> NDArray[np.uint8]:
    """Gives a rectangle, cross, ellipse or diamond of 1s."""
    return _native.getStructuringElement(shape, ksize, pair(anchor, -1))


def morphologyEx(
    src: Array,
    op: int,
    kernel: Any,
    dst: Array | None = None,
    anchor: Pair | None = (-1, -1),
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: BorderValue = None,
    *,
    channels: Channels = None,
    layout: Layout = None,
) -> Array:
    """Erodes, dilates or combines the two, with cv2's bits. A kernel of None is a full 3x3.

    As in cv2, a borderValue that is one number is the first channel's, and the others get 0.
    """
    value = _NEUTRAL if borderValue is None else (*taps(borderValue).ravel(), 0, 0, 0)[:4]
    return map_pixels(
        _native.morphologyEx,
        src,
        dst,
        -1,
        layout,
        _mask_of(channels),
        op,
        _element(kernel),
        pair(anchor, -1),
        iterations,
        borderType,
        value,
        planar=channels is None and (borderValue is None or len(set(value)) == 1),
    )


def erode(
    src: Array,
    kernel: Any,
    dst: Array | None = None,
    anchor: Pair | None = (-1, -1),
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: BorderValue = None,
    *,
    channels: Channels = None,
    layout: Layout = None,
) -> Array:
    """Gives the least value under the kernel."""
    rest = anchor, iterations, borderType, borderValue
    return morphologyEx(src, MORPH_ERODE, kernel, dst, *rest, channels=channels, layout=layout)


def dilate(
    src: Array,
    kernel: Any,
    dst: Array | None = None,
    anchor: Pair | None = (-1, -1),
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: BorderValue = None,
    *,
    channels: Channels = None,
    layout: Layout = None,
) -> Array:
    """Gives the greatest value under the kernel."""
    rest = anchor, iterations, borderType, borderValue
    return morphologyEx(src, MORPH_DILATE, kernel, dst, *rest, channels=channels, layout=layout)


def medianBlur(
    src: Array,
    ksize: int,
    dst: Array | None = None,
    *,
    channels: Channels = None,
    layout: Layout = None,
) -> Array:
    """Gives the median of each window, at any odd size for uint8, uint16, int16 and float32."""
    mask = _mask_of(channels)
    return map_pixels(
        _native.medianBlur, src, dst, -1, layout, mask, ksize, planar=channels is None
    )
