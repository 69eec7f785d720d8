"""The calls of CV-CUDA and CuPy that stand for cvgpu's, on a CuPy frame with its channels last."""

import importlib.util
from collections.abc import Iterator
from functools import partial
from typing import Any

import cupy
import cvgpu
from cupyx.scipy import ndimage
from timing import Call

# A job's name, our call, and each peer's by its name.
Job = tuple[str, Call, dict[str, Call]]
HAS_CVCUDA = importlib.util.find_spec("cvcuda") is not None


def cvcuda_call(name: str, frame: Any, result: Any, arguments: Any) -> dict[str, Call]:
    """`arguments` makes those after the tensors from the module."""
    if not HAS_CVCUDA:
        return {}
    import cvcuda

    tensors = (cvcuda.as_tensor(each[None], "NHWC") for each in (result, frame))
    named = arguments(cvcuda)
    return {"CV-CUDA": partial(getattr(cvcuda, name + "_into"), *tensors, **named)}


def linear_jobs(frame: Any, result: Any, side: int) -> Iterator[Job]:
    box, sigma = (side, side), side / 5
    yield (
        f"GaussianBlur {side}x{side}",
        partial(cvgpu.GaussianBlur, frame, box, sigma, result),
        cvcuda_call(
            "gaussian",
            frame,
            result,
            lambda m: {"kernel_size": box, "sigma": (sigma, sigma), "border": m.Border.REFLECT101},
        ),
    )
    yield (
        f"blur {side}x{side}",
        partial(cvgpu.blur, frame, box, result),
        cvcuda_call(
            "averageblur",
            frame,
            result,
            lambda m: {
                "kernel_size": box,
                "kernel_anchor": (-1, -1),
                "border": m.Border.REFLECT101,
            },
        ),
    )


def erosion_jobs(frame: Any, result: Any, side: int) -> Iterator[Job]:
    square, disc = (cvgpu.getStructuringElement(shape, (side, side)) for shape in (0, 2))
    by_cupy = partial(ndimage.minimum_filter, frame, output=result, mode="nearest")
    yield (
        f"erode square {side}",
        partial(cvgpu.erode, frame, square, result),
        {"CuPy": partial(by_cupy, (side, side, 1))}
        | cvcuda_call(
            "morphology",
            frame,
            result,
            lambda m: {
                "morphologyType": m.MorphologyType.ERODE,
                "maskSize": (side, side),
                "anchor": (-1, -1),
            },
        ),
    )
    yield (
        f"erode disc {side}",
        partial(cvgpu.erode, frame, disc, result),
        {"CuPy": partial(by_cupy, footprint=cupy.array(disc[..., None], bool))},
    )


def median_job(frame: Any, result: Any, side: int) -> Job:
    return (
        f"medianBlur {side}",
        partial(cvgpu.medianBlur, frame, side, result),
        {"CuPy": partial(ndimage.median_filter, frame, (side, side, 1), None, result, "nearest")}
        | cvcuda_call("median_blur", frame, result, lambda _: {"ksize": (side, side)}),
    )


def image_jobs(frame: Any) -> Iterator[Job]:
    height, width, channels = frame.shape
    half = cupy.empty((height // 2, width // 2, channels), frame.dtype)
    yield (
        "resize to 1/2",
        partial(cvgpu.resize, frame, (width // 2, height // 2), half),
        cvcuda_call("resize", frame, half, lambda m: {"interp": m.Interp.LINEAR}),
    )
    if channels == 3:
        grey = cupy.empty((height, width, 1), frame.dtype)
        yield (
            "cvtColor to grey",
            partial(cvgpu.cvtColor, frame, cvgpu.COLOR_BGR2GRAY, grey),
            cvcuda_call("cvtcolor", frame, grey, lambda m: {"code": m.ColorConversion.BGR2GRAY}),
        )


def peer_jobs(frame: Any) -> Iterator[Job]:
    result = cupy.empty_like(frame)
    for side in 5, 15, 31:
        yield from linear_jobs(frame, result, side)
    for side in 3, 15, 31:
        yield from erosion_jobs(frame, result, side)
    for side in 3, 5, 7:
        yield median_job(frame, result, side)
    yield from image_jobs(frame)
