"""A video's planes to BGR and back, by the matrix, range and depth that the video states."""

from typing import Final

from . import _native
from ._arrays import Array, Output, read
from ._error import error

BT601: Final = 0
BT709: Final = 1
BT2020: Final = 2

_SUBSAMPLINGS = (420, 422, 444)


def yuvToBGR(
    y: Array,
    u: Array,
    v: Array | None = None,
    *,
    matrix: int = BT709,
    fullRange: bool = False,
    bits: int = 16,
    dst: Array | None = None,
) -> Array:
    """Without v, u has two channels, as in NV12. bits are the low ones that uint16 planes use."""
    kind, luma = read(y)
    width, height = luma.size
    output = Output(kind, y, (height, width, 3), luma.depth, dst)
    second = None if v is None else read(v)[1]
    _native.yuvToBGR(luma, read(u)[1], second, output.view, matrix, fullRange, bits)
    return output.result()


def bgrToYUV(
    src: Array,
    *,
    matrix: int = BT709,
    fullRange: bool = False,
    bits: int = 16,
    subsampling: int = 420,
    paired: bool = False,
) -> tuple[Array, ...]:
    """Returns y, u and v; or if paired, y and two channels of u and v."""
    if subsampling not in _SUBSAMPLINGS:
        raise error(f"the subsampling is {subsampling!r}, not 420, 422 or 444")
    kind, frame = read(src)
    width, height = frame.size
    chroma = (
        (height + 1) // 2 if subsampling == 420 else height,
        width if subsampling == 444 else (width + 1) // 2,
    )
    shapes = [(height, width), (*chroma, 2)] if paired else [(height, width), chroma, chroma]
    planes = [Output(kind, src, shape, frame.depth) for shape in shapes]
    views = planes[0].view, planes[1].view, None if paired else planes[2].view
    _native.bgrToYUV(frame, *views, matrix, fullRange, bits, _SUBSAMPLINGS.index(subsampling))
    return tuple(plane.result() for plane in planes)
