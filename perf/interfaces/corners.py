#!/usr/bin/env python3
"""Draws random legal calls, and lists those that are slowest for their work.

They go through the Python package, and so through the C++ calls and the C API. On a GPU, a call's
time is divided by a simple model's. On the CPU it is divided by cv2's.
"""

import argparse
import os
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import cvgpu
import numpy as np
from timing import queue_and_finish

# An H100's microseconds, from the stored rows: to launch, and for a million of each thing.
LAUNCH, BYTE, BYTE_TAP, FLOAT_TAP, HOG_PIXEL, WINDOW = 6, 0.6, 0.04, 0.15, 8, 100
TYPES = [("u1", 1), ("u1", 3), ("u1", 3), ("u1", 4), ("u2", 1), ("u2", 3), ("f4", 1), ("f4", 3)]
FACES = cvgpu.data.haarcascades + "haarcascade_frontalface_default.xml"


@dataclass
class Case:
    name: str
    prepare: Callable[[Any], Callable[[Any], object]]  # from cv2 or cvgpu, to a call on a frame
    work: float = 0  # microseconds for a million values, beside moving them
    bytes_only: bool = False
    grey_only: bool = False


def function(name: str, *arguments: Any, work: float = 0, **needs: bool) -> Case:
    shown = [getattr(each, "shape", each) for each in arguments]
    return Case(
        f"{name}{tuple(shown)}",
        lambda module: lambda frame: getattr(module, name)(frame, *arguments),
        work,
        **needs,
    )


def odd_side(draw: random.Random, most: int) -> int:
    """Small ones are likelier, as in programs."""
    return int(3 * (most / 3) ** draw.random()) | 1


def draw_filter(draw: random.Random, dtype: str) -> Case:
    tap = BYTE_TAP if dtype == "u1" else FLOAT_TAP
    wide, side = odd_side(draw, 151), odd_side(draw, 31)
    taps = np.random.default_rng(side).uniform(0, 2 / side**2, (side, side))
    element = cv2.getStructuringElement(draw.randrange(3), (side, side))
    median = side if dtype == "u1" else min(side, 5)
    return draw.choice(
        [
            function("GaussianBlur", (wide, wide), 0, work=2 * wide * tap),
            function("blur", (wide, odd_side(draw, 151))),
            function("sepFilter2D", -1, taps[0] * side, taps[1] * side, work=2 * side * tap),
            function("filter2D", -1, taps, work=side**2 * tap),
            function("Sobel", cv2.CV_32F, 1, 0, work=6 * FLOAT_TAP),
            function("morphologyEx", draw.randrange(7), element, work=side * FLOAT_TAP),
            function("medianBlur", median, work=median**2 * FLOAT_TAP),
        ]
    )


def draw_image_call(draw: random.Random, _: str) -> Case:
    size = draw.randrange(32, 2000), draw.randrange(32, 1200)
    return draw.choice(
        [
            function("resize", size, None, 0, 0, draw.choice([0, 1, 3]), work=2 * FLOAT_TAP),
            function("split"),
            function("equalizeHist", bytes_only=True, grey_only=True),
            function("cvtColor", cv2.COLOR_GRAY2BGR, grey_only=True),
        ]
    )


def draw_detector(draw: random.Random, _: str) -> Case:
    cell, cells, bins = draw.choice([4, 6, 8, 16]), draw.choice([2, 3]), draw.choice([8, 9, 18])
    block = (cell * cells,) * 2
    factor, stride = draw.choice([1.05, 1.1, 1.3]), draw.choice([4, 8])
    levels = 1 / (1 - factor**-2)

    def people(module: Any) -> Any:
        hog = module.HOGDescriptor()
        hog.setSVMDetector(module.HOGDescriptor_getDefaultPeopleDetector())
        return partial(hog.detectMultiScale, winStride=(stride, stride), scale=factor)

    def blocks(module: Any) -> Any:
        hog = module.HOGDescriptor(block, block, (cell, cell), (cell, cell), bins)
        return partial(hog.compute, winStride=(cell, cell))

    def faces(module: Any) -> Any:
        return partial(module.CascadeClassifier(FACES).detectMultiScale, scaleFactor=factor)

    written = 4 * BYTE * cells**2 * bins / cell**2
    cases = [
        (f"HOG, {cells}x{cells} cells of {cell}, {bins} bins", blocks, HOG_PIXEL + written),
        (f"People at {factor}, stride {stride}", people, 2 * HOG_PIXEL * levels * 64 / stride**2),
        (f"Faces at {factor}", faces, WINDOW * levels / 2),
    ]
    return Case(*draw.choice(cases), bytes_only=True, grey_only=True)


def microseconds(call: Callable[[], object], wait: Callable[[], object]) -> float:
    once = queue_and_finish(call, wait, 1, 2)[1]
    return queue_and_finish(call, wait, max(1, min(16, int(2000 / once))), 3)[1]


def measure(draw: random.Random, mosaic: Any, on_gpu: bool) -> tuple[float, float, str]:
    dtype, channels = draw.choice(TYPES)
    case = draw.choices([draw_filter, draw_image_call, draw_detector], [6, 2, 1])[0](draw, dtype)
    dtype, channels = "u1" if case.bytes_only else dtype, 1 if case.grey_only else channels
    width = int(320 * (12 if on_gpu else 6) ** draw.random())
    height, left = width * 9 // 16, draw.choice([0, 0, 0, 1])
    parent = np.ascontiguousarray(mosaic[:height, :width, [0, 1, 2, 0][:channels]], dtype)
    name = f"{case.name} on {width - left}x{height} {dtype} x{channels}{' at x = 1' * left}"
    if not on_gpu:
        ours, theirs = (
            microseconds(partial(case.prepare(module), parent[:, left:]), int)
            for module in (cvgpu, cv2)
        )
        return ours / theirs, ours, name
    import cupy

    frame = cupy.array(parent)[:, left:]
    ours = microseconds(partial(case.prepare(cvgpu), frame), cupy.cuda.Device().synchronize)
    model = LAUNCH + max(2 * BYTE * parent.nbytes, case.work * parent.size) / 1e6
    return ours / model, ours, name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "cpu"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=300)
    arguments = parser.parse_args()
    data = Path(os.environ.get("CVGPU_DATA", Path(__file__).parents[2] / "build/data"))
    mosaic = cv2.imread(str(data / "mosaic.ppm"))
    if mosaic is None:
        parser.error(f"{data} has no mosaic.ppm: run scripts/test, or set CVGPU_DATA")
    on_gpu = arguments.device == "gpu"
    cvgpu.setDevice(0 if on_gpu else "cpu")
    draw = random.Random(arguments.seed)
    results = sorted((measure(draw, mosaic, on_gpu) for _ in range(arguments.cases)), reverse=True)
    print(f"| Call | cvgpu, us | Over {'the model' if on_gpu else 'cv2'} |\n| --- | --: | --: |")
    for ratio, time, name in results[:20]:
        print(f"| {name} | {time:.1f} | {ratio:.2f} |")
    print(f"\nThe median of {len(results)} is {results[len(results) // 2][0]:.2f}")


if __name__ == "__main__":
    main()
