"""Prints the Python package's rows, on a GPU.

NumPy frames are timed beside cv2. PyTorch and CuPy arrays are timed beside the C call, which
cvgpu-perf-interfaces times, and beside CuPy, and CV-CUDA if that is installed.
"""

import argparse
import os
import statistics
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

import cupy
import cv2
import cvgpu
import numpy as np
import torch
from package_peers import peer_jobs
from timing import Call, queue_and_finish

ROUNDS = 41
SIZES = {
    "160x120": (160, 120),
    "480p": (640, 480),
    "1366x768": (1366, 768),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
}
DENSE = np.random.default_rng(0).uniform(0, 2 / 49, (7, 7))
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
FACES = cvgpu.data.haarcascades + "haarcascade_frontalface_default.xml"


def people(module: Any) -> Any:
    hog = module.HOGDescriptor()
    hog.setSVMDetector(module.HOGDescriptor_getDefaultPeopleDetector())
    return hog


def host_jobs(module: Any, bgr: Any) -> dict[str, Call]:
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    return {
        "GaussianBlur 5x5, grey": partial(module.GaussianBlur, grey, (5, 5), 0),
        "GaussianBlur 5x5, BGR": partial(module.GaussianBlur, bgr, (5, 5), 0),
        "GaussianBlur 21x21, BGR": partial(module.GaussianBlur, bgr, (21, 21), 0),
        "GaussianBlur 9x9, float grey": partial(module.GaussianBlur, grey.astype("f4"), (9, 9), 0),
        "blur 9x9, BGR": partial(module.blur, bgr, (9, 9)),
        "filter2D 7x7, BGR": partial(module.filter2D, bgr, -1, DENSE),
        "Sobel to 16S, grey": partial(module.Sobel, grey, cv2.CV_16S, 1, 0),
        "Laplacian to 64F, grey": partial(module.Laplacian, grey, cv2.CV_64F),
        "erode 3x3, grey": partial(module.erode, grey, None),
        "close disc 15, grey": partial(module.morphologyEx, grey, cv2.MORPH_CLOSE, DISC),
        "medianBlur 5, BGR": partial(module.medianBlur, bgr, 5),
        "medianBlur 15, grey": partial(module.medianBlur, grey, 15),
        "resize to 0.6, BGR": partial(module.resize, bgr, None, fx=0.6, fy=0.6),
        "cvtColor to grey": partial(module.cvtColor, bgr, cv2.COLOR_BGR2GRAY),
        "equalizeHist": partial(module.equalizeHist, grey),
        "split, BGR": partial(module.split, bgr),
        "merge, BGR": partial(module.merge, cv2.split(bgr)),
        "HOG people, grey": partial(people(module).detectMultiScale, grey),
        "Cascade faces, grey": partial(module.CascadeClassifier(FACES).detectMultiScale, grey),
    }


def microseconds(call: Call, seconds: float = 0.03) -> float:
    """The median of the calls that fit that time, and of at least three."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


def on_device(device: Any, call: Call) -> float:
    cvgpu.setDevice(device)
    return microseconds(call)


def check(ours: Any, theirs: Any, job: str) -> None:
    if job.startswith("HOG"):
        ours, theirs = ours[0], theirs[0]
    if job.startswith(("HOG", "Cascade")):
        ours, theirs = (sorted(map(tuple, boxes)) for boxes in (ours, theirs))
    np.testing.assert_allclose(ours, theirs, 0, 1 if "filter2D" in job else 1e-3, err_msg=job)


def print_heading(title: str, figure: str) -> None:
    print(f"\n## {title}\n")
    print(f"| Job | Size | cvgpu, us | Peer | Peer, us | {figure} | Target | Note |")
    print("| --- | --- | --: | --- | --: | --: | --- | --- |")


def print_row(job: str, size: str, ours: float, peer: str, theirs: float, *rest: str) -> None:
    print(
        f"| {job} | {size} | {ours:.2f} | {peer} | {theirs:.2f} | {' | '.join(rest)} |", flush=True
    )


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def print_host_rows(mosaic: Any) -> None:
    print_heading("Host frames", "Peer / cvgpu")
    for size, (width, height) in SIZES.items():
        frame = mosaic[:height, :width].copy()
        peers = host_jobs(cv2, frame)
        for job, call in host_jobs(cvgpu, frame).items():
            if job.startswith("HOG") and height < 128:  # cv2 reads past such a frame
                continue
            cvgpu.setDevice("auto")
            check(call(), peers[job](), job)
            theirs, ours = microseconds(peers[job]), on_device("auto", call)
            note = f"on the CPU {on_device('cpu', call):.0f}, on the GPU {on_device(0, call):.0f}"
            wanted = 2 if theirs > 1000 else 1
            print_row(
                job,
                size,
                ours,
                "cv2",
                theirs,
                f"{theirs / ours:.2f}",
                verdict(f"{wanted}x peer", theirs / ours >= wanted),
                note,
            )
    cvgpu.setDevice("auto")


def device_jobs(frame: Any) -> dict[str, dict[str, Call]]:
    """By the C program's name for them."""
    blur = partial(cvgpu.GaussianBlur, frame, (5, 5), 0)
    cascade = cvgpu.CascadeClassifier(cvgpu.data.haarcascades + "haarcascade_frontalface_alt.xml")
    return {
        "gaussian": {"GaussianBlur": blur, "GaussianBlur into dst": partial(blur, dst=blur())},
        "split": {"split": partial(cvgpu.split, frame)},
        "hog-blocks": {"HOG blocks": partial(cvgpu.HOGDescriptor().blocks, frame)},
        "cascade": {
            "Cascade": partial(cascade.detectMultiScaleAsync, frame, cvgpu.Detections(), 1.2, 4)
        },
    }


def print_device_rows(mosaic: Any, native_rows: str) -> None:
    print_heading("Device arrays", "Adds, us")
    libraries = (
        ("PyTorch", partial(torch.tensor, device="cuda"), torch.cuda.stream(torch.cuda.Stream())),
        ("CuPy", cupy.array, cupy.cuda.Stream()),
    )
    for library, upload, stream in libraries:
        with stream:
            for line in native_rows.splitlines():
                name, _, width, height, c_queued, *_ = line.split(",")
                frame = upload(mosaic[: int(height), : int(width)].copy())
                for job, call in device_jobs(frame)[name].items():
                    ours = queue_and_finish(call, torch.cuda.synchronize, 10, ROUNDS)[0]
                    adds = ours - float(c_queued)
                    print_row(
                        f"{job}, {library}",
                        f"{width}x{height}",
                        ours,
                        "C",
                        float(c_queued),
                        f"{adds:.2f}",
                        verdict("5 us more", adds <= 5),
                        "",
                    )


def time_on_gpu(call: Call) -> float:
    """Slow peers get fewer calls. CuPy compiles in the first."""
    queue_and_finish(call, torch.cuda.synchronize, 1, 1)
    once = queue_and_finish(call, torch.cuda.synchronize, 1, 1)[1]
    return once if once > 1000 else queue_and_finish(call, torch.cuda.synchronize, 16, 7)[1]


def print_peer_rows(mosaic: Any) -> None:
    print_heading("Beside CV-CUDA and CuPy", "Peer / cvgpu")
    for size in "480p", "1080p", "4K":
        width, height = SIZES[size]
        for colours, channels in ("grey", 1), ("BGR", 3):
            for job, call, peers in peer_jobs(
                cupy.array(mosaic[:height, :width, :channels].copy())
            ):
                if peers:
                    theirs, peer = min((time_on_gpu(each), name) for name, each in peers.items())
                    ours = time_on_gpu(call)
                    print_row(
                        f"{job}, {colours}",
                        size,
                        ours,
                        peer,
                        theirs,
                        f"{theirs / ours:.2f}",
                        "",
                        "",
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of cvgpu-perf-interfaces")
    parser.add_argument("data", type=Path, help="the tests' data folder, such as build/data")
    arguments = parser.parse_args()
    mosaic = cv2.imread(str(arguments.data / "mosaic.ppm"))
    if mosaic is None:
        parser.error(f"{arguments.data} has no mosaic.ppm")
    environment = {**os.environ, "CVGPU_DATA": str(arguments.data)}
    native_rows = subprocess.check_output([arguments.program], env=environment, text=True)
    print(
        f"Machine: {torch.cuda.get_device_name()}, {os.cpu_count()} CPU cores, cv2 {cv2.__version__}, "
        f"PyTorch {torch.__version__}, CuPy {cupy.__version__}, cvgpu {cvgpu.__version__}."
    )
    print_host_rows(mosaic)
    print_device_rows(mosaic, native_rows)
    print_peer_rows(mosaic)


if __name__ == "__main__":
    main()
