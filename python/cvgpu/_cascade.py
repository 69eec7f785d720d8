"""cv2.CascadeClassifier."""

import os
from typing import Any

import numpy as np

from . import _native
from ._arrays import Pair, Path, SourceLayout, pair, read_interleaved
from ._detections import Detections, Floats, Ints
from ._error import error
from ._records import FEATURE, NODE, STAGE, HaarRecords


class CascadeClassifier:
    """A Haar or LBP cascade, for grey, BGR and BGRA frames of uint8. Threads may share it.

    As in cv2, a file that cannot be read leaves it empty, and `flags` changes nothing.
    """

    def __init__(self, filename: Path | None = None) -> None:
        self._model = _native.Cascade()
        if filename is not None:
            self.load(filename)

    def load(self, filename: Path) -> bool:
        """Reads OpenCV's new or old format as XML, YAML or JSON, or .nvbin; any of them gzipped."""
        self._model = _native.Cascade.from_file(os.fsencode(filename))
        return not self.empty()

    def save(self, filename: Path) -> None:
        """Writes .xml or .nvbin."""
        self._model.save(os.fsencode(filename))

    @staticmethod
    def convert(oldcascade: Path, newcascade: Path) -> bool:
        """Writes a model in the new format. False if it cannot be read."""
        cascade = CascadeClassifier(oldcascade)
        if not cascade.empty():
            cascade.save(newcascade)
        return not cascade.empty()

    def empty(self) -> bool:
        """Whether it has no model."""
        return self._model.empty()

    def getOriginalWindowSize(self) -> tuple[int, int]:
        """The width and height that it was trained for."""
        return self._model.window()

    def getFeatureType(self) -> int:
        """0 for Haar and 1 for LBP."""
        return self._model.feature_type()

    def isOldFormatCascade(self) -> bool:
        """False, since loading converts the old format."""
        return self._model.is_old_format()

    def getRecords(self) -> HaarRecords:
        """A copy of a Haar model's stages, nodes and features."""
        model = self._model
        parts = zip(model.records(), (STAGE, NODE, FEATURE), strict=True)
        return HaarRecords(model.window(), *(np.frombuffer(*part).copy() for part in parts))

    @classmethod
    def fromRecords(cls, records: HaarRecords) -> "CascadeClassifier":
        """A cascade with a checked copy of them."""
        parts = (records.stages, STAGE), (records.nodes, NODE), (records.features, FEATURE)
        for array, dtype in parts:
            if array.dtype != dtype:
                raise error(f"an array of the records has {array.dtype}, not {dtype}")
        cascade = cls()
        cascade._model = _native.Cascade.from_records(
            records.window, *(array.tobytes() for array, _ in parts)
        )
        return cascade

    def detectMultiScale(
        self,
        image: Any,
        scaleFactor: float = 1.1,
        minNeighbors: int = 3,
        flags: int = 0,
        minSize: Pair | None = None,
        maxSize: Pair | None = None,
        *,
        layout: SourceLayout = None,
    ) -> Any:
        """Gives a NumPy row of x, y, width and height for each box, or () if there is none.

        A batch, or a list of frames, gives a list of those.
        """
        view = read_interleaved(image, layout)[1]
        boxes = self._model.find_boxes(
            view, scaleFactor, minNeighbors, pair(minSize), pair(maxSize)
        )
        return boxes if view.is_batch else boxes[0]

    def detectMultiScale2(
        self,
        image: Any,
        scaleFactor: float = 1.1,
        minNeighbors: int = 3,
        flags: int = 0,
        minSize: Pair | None = None,
        maxSize: Pair | None = None,
        *,
        layout: SourceLayout = None,
    ) -> tuple[Ints, Ints]:
        """Gives the boxes, and each one's number of windows."""
        view = read_interleaved(image, layout)[1]
        return self._model.find_counts(
            view, scaleFactor, minNeighbors, pair(minSize), pair(maxSize)
        )

    def detectMultiScale3(
        self,
        image: Any,
        scaleFactor: float = 1.1,
        minNeighbors: int = 3,
        flags: int = 0,
        minSize: Pair | None = None,
        maxSize: Pair | None = None,
        outputRejectLevels: bool = False,
        *,
        layout: SourceLayout = None,
    ) -> tuple[Ints, Ints, Floats]:
        """Gives the boxes, the number of stages, and each one's highest sum in the last stage."""
        view = read_interleaved(image, layout)[1]
        return self._model.find_levels(
            view, scaleFactor, minNeighbors, pair(minSize), pair(maxSize)
        )

    def detectMultiScaleAsync(
        self,
        image: Any,
        found: Detections,
        scaleFactor: float = 1.1,
        minNeighbors: int = 3,
        flags: int = 0,
        minSize: Pair | None = None,
        maxSize: Pair | None = None,
        *,
        layout: SourceLayout = None,
    ) -> None:
        """Only queues the scan of one frame. `found` then gives its boxes."""
        found._queue(
            self._model.queue,
            image,
            layout,
            scaleFactor,
            minNeighbors,
            pair(minSize),
            pair(maxSize),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_model": None if self.empty() else self._model.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        saved = state["_model"]
        self._model = _native.Cascade.from_bytes(saved) if saved else _native.Cascade()
