"""cv2.HOGDescriptor."""

import os
from typing import Any, overload

import numpy as np

from . import _native
from ._arrays import Array, Output, Pair, Path, SourceLayout, host_values, pair, read_interleaved
from ._constants import CV_32F
from ._detections import Detections, Floats, Ints
from ._error import error

_FIELDS = (
    "winSize",
    "blockSize",
    "blockStride",
    "cellSize",
    "nbins",
    "derivAperture",
    "winSigma",
    "histogramNormType",
    "L2HysThreshold",
    "gammaCorrection",
    "nlevels",
    "signedGradient",
)


def _geometry(
    _winSize: Pair,
    _blockSize: Pair,
    _blockStride: Pair,
    _cellSize: Pair,
    _nbins: int,
    _derivAperture: int = 1,
    _winSigma: float = -1,
    _histogramNormType: int = 0,
    _L2HysThreshold: float = 0.2,
    _gammaCorrection: bool | int = False,
    _nlevels: int = 64,
    _signedGradient: bool | int = False,
) -> tuple[Any, ...]:
    return (
        _winSize,
        _blockSize,
        _blockStride,
        _cellSize,
        _nbins,
        _derivAperture,
        _winSigma,
        _histogramNormType,
        _L2HysThreshold,
        bool(_gammaCorrection),
        _nlevels,
        bool(_signedGradient),
    )


def _points(locations: Any) -> list[Pair]:
    return [] if locations is None else host_values(locations, np.int32).reshape(-1, 2).tolist()


class HOGDescriptor(_native.Hog):
    """HOG descriptors and detection, for frames of uint8 with 1, 3 or 4 channels.

    It is made with no arguments, from a file, or from a geometry. As in cv2, gamma correction is on
    by default only in the first way. Its fields may be set, and threads may share it.
    """

    @overload
    def __init__(self, filename: Path | None = None) -> None: ...

    @overload
    def __init__(
        self,
        _winSize: Pair,
        _blockSize: Pair,
        _blockStride: Pair,
        _cellSize: Pair,
        _nbins: int,
        _derivAperture: int = 1,
        _winSigma: float = -1,
        _histogramNormType: int = 0,
        _L2HysThreshold: float = 0.2,
        _gammaCorrection: bool | int = False,
        _nlevels: int = 64,
        _signedGradient: bool | int = False,
    ) -> None: ...

    def __init__(self, *arguments: Any, **named: Any) -> None:
        if len(arguments) + len(named) > 1:
            super().__init__(*_geometry(*arguments, **named))
            return
        super().__init__()
        if arguments or named:
            self.load(*arguments, **named)

    def setSVMDetector(self, svmdetector: Any) -> None:
        """Takes a weight for each value of a descriptor, and perhaps a bias."""
        self._set_weights(
            host_values(() if svmdetector is None else svmdetector, np.float32).ravel()
        )

    def load(self, filename: Path, objname: str = "") -> bool:
        """Reads a file of save(). A linear cv2.ml.SVM or a list of weights keeps this geometry."""
        return self._load(os.fsencode(filename), objname)

    def save(self, filename: Path, objname: str = "") -> None:
        """Writes .xml, .yml, .yaml or .json, which cv2 reads too."""
        self._save(os.fsencode(filename), objname)

    def compute(
        self,
        img: Any,
        winStride: Pair | None = None,
        padding: Pair | None = None,
        locations: Any = None,
        *,
        layout: SourceLayout = None,
    ) -> Any:
        """Gives the float32 descriptors of all windows, or those at `locations`, in one flat array.

        A batch, or a list of frames of one size, gives such a row for each frame.
        """
        kind, view = read_interleaved(img, layout)
        stride = pair(winStride) if any(pair(winStride)) else self.cellSize
        points = _points(locations)
        windows = len(points) or self._shape(view.size, stride, pair(padding))[3]
        if not windows or not view.count:
            return ()
        shape = view.count * windows, self.getDescriptorSize()
        rows = Output(kind, _first(img), shape, CV_32F)
        self._compute(view, rows.view, stride, pair(padding), points)
        return rows.result().reshape((view.count, -1) if view.is_batch else (-1,))

    def blocks(
        self,
        img: Array,
        winStride: Pair | None = None,
        padding: Pair | None = None,
        *,
        layout: SourceLayout = None,
    ) -> Array:
        """Gives the normalised blocks alone, as float32 of shape (rows, cols, values).

        A batch, or a list of frames of one size, gives one more axis in front.
        """
        kind, view = read_interleaved(img, layout)
        grid = pair(winStride), pair(padding)
        shape = self._shape(view.size, *grid)[:3]
        if view.is_batch:
            result: Array = kind.empty(_first(img), (view.count, *shape), CV_32F)
        else:
            result = kind.empty(img, shape, CV_32F)
        self._blocks(view, kind.view(result, "NHW+" if view.is_batch else "HW+"), *grid)
        return result

    def detect(
        self,
        img: Any,
        hitThreshold: float = 0,
        winStride: Pair | None = None,
        padding: Pair | None = None,
        searchLocations: Any = None,
        *,
        layout: SourceLayout = None,
    ) -> tuple[Ints, Floats]:
        """Gives the top left corners of the windows that reach the threshold, and their scores."""
        view = read_interleaved(img, layout)[1]
        return self._detect(
            view, hitThreshold, pair(winStride), pair(padding), _points(searchLocations)
        )

    def detectMultiScale(
        self,
        img: Any,
        hitThreshold: float = 0,
        winStride: Pair | None = None,
        padding: Pair | None = None,
        scale: float = 1.05,
        groupThreshold: float = 2.0,
        useMeanshiftGrouping: bool | int = False,
        *,
        layout: SourceLayout = None,
    ) -> Any:
        """Gives NumPy rows of x, y, width and height, and their scores; both are () for no box.

        A batch, or a list of frames, gives a list of those pairs.
        """
        view = read_interleaved(img, layout)[1]
        found = self._detect_scales(
            view,
            hitThreshold,
            pair(winStride),
            pair(padding),
            scale,
            groupThreshold,
            bool(useMeanshiftGrouping),
        )
        return found if view.is_batch else found[0]

    def detectMultiScaleAsync(
        self,
        img: Any,
        found: Detections,
        hitThreshold: float = 0,
        winStride: Pair | None = None,
        padding: Pair | None = None,
        scale: float = 1.05,
        groupThreshold: float = 2.0,
        *,
        layout: SourceLayout = None,
    ) -> None:
        """Only queues the scan of one frame. `found` then gives its boxes."""
        found._queue(
            self._queue,
            img,
            layout,
            hitThreshold,
            pair(winStride),
            pair(padding),
            scale,
            groupThreshold,
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return [getattr(self, name) for name in _FIELDS], self.svmDetector, vars(self)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        fields, weights, attributes = state
        super().__init__(*fields)
        if len(weights):
            self.setSVMDetector(weights)
        vars(self).update(attributes)


def _first(img: Any) -> Any:
    """The array that a result is allocated like. The frames of a list have to be of one size."""
    if not isinstance(img, list | tuple):
        return img
    if len({tuple(frame.shape) for frame in img}) != 1:
        raise error("the frames of this list are to give one array, so they need one shape")
    return img[0]
