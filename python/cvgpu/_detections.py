"""Boxes: the result of a queued detection, and grouping."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Output, SourceLayout, host_values, read_interleaved
from ._constants import CV_32F, CV_32S
from ._error import error
from ._kinds import kind_of

# As in cv2, each is () when nothing is found.
Ints = NDArray[np.int32] | tuple[()]
Floats = NDArray[np.float64] | tuple[()]


class Detections:
    """Takes the result of detectMultiScaleAsync. Reuse it, with one for each frame in flight."""

    def __init__(self) -> None:
        self._native = _native.Detections()
        self._lock = threading.Lock()
        self._frame: tuple[Any, _native.View] | None = None  # queued work may be reading it

    def _queue(
        self, call: Callable[..., None], image: Any, layout: SourceLayout, *arguments: Any
    ) -> None:
        view = read_interleaved(image, layout)[1]
        with self._lock:
            call(view, self._native, *arguments)
            self._frame = image, view

    def ready(self) -> bool:
        """Whether fetch would not wait."""
        with self._lock:
            return self._native.ready()

    def fetch(self) -> tuple[Ints, Floats, Ints]:
        """Waits, and gives the boxes, each one's best score, and its number of windows."""
        with self._lock:
            return self._native.fetch()

    def raw(self, rows: int) -> tuple[Any, Any]:
        """Gives the ungrouped boxes where the frame was, in its kind of array, without a wait.

        The first array has `rows` float32 rows of x, y, width, height and score, in no fixed order
        and then zeros. The second holds the number of boxes, which may be more than `rows`.
        """
        with self._lock:
            if self._frame is None:
                raise error("nothing has been detected into these Detections")
            image = self._frame[0]
            boxes = Output(kind_of(image), image, (rows, 5), CV_32F)
            count = Output(kind_of(image), image, (1,), CV_32S)
            self._native.copy_raw(boxes.view, count.view)
        return boxes.result(), count.result()


def groupRectangles(rectList: Any, groupThreshold: int, eps: float = 0.2) -> tuple[Ints, Ints]:
    """Averages similar boxes, and gives the groups of more than groupThreshold, with their sizes."""
    boxes = host_values(rectList, np.int32)
    if boxes.size and boxes.shape[-1] != 4:
        raise error("a rectangle is x, y, width and height")
    return _native.group_rectangles(boxes.reshape(-1, 4).tolist(), groupThreshold, eps)
