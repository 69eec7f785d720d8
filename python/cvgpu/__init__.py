"""OpenCV's filters, HOG and cascades on the GPU: change `cv2.` to `cvgpu.`.

Arrays may be NumPy's, PyTorch's, CuPy's or JAX's, and a result is of the input's kind. Work on
device arrays is queued on their library's current stream. An array with four axes is a batch of
frames, as is a list; `layout="NCHW"` and its like name other orders of the axes.
"""

from . import _native
from . import data as data
from ._cascade import CascadeClassifier as CascadeClassifier
from ._channels import extractChannel as extractChannel
from ._channels import insertChannel as insertChannel
from ._channels import merge as merge
from ._channels import mixChannels as mixChannels
from ._channels import split as split
from ._constants import *
from ._detections import Detections as Detections
from ._detections import groupRectangles as groupRectangles
from ._device import getDevice as getDevice
from ._device import getDeviceReason as getDeviceReason
from ._device import getGpuCount as getGpuCount
from ._device import getNumThreads as getNumThreads
from ._device import releaseScratch as releaseScratch
from ._device import setDevice as setDevice
from ._device import setNumThreads as setNumThreads
from ._error import error as error
from ._filters import GaussianBlur as GaussianBlur
from ._filters import Kernel as Kernel
from ._filters import Laplacian as Laplacian
from ._filters import Scharr as Scharr
from ._filters import Sobel as Sobel
from ._filters import blur as blur
from ._filters import boxFilter as boxFilter
from ._filters import equalizeHist as equalizeHist
from ._filters import filter2D as filter2D
from ._filters import filterChannels as filterChannels
from ._filters import sepFilter2D as sepFilter2D
from ._hog import HOGDescriptor as HOGDescriptor
from ._image import cvtColor as cvtColor
from ._image import cvtColorTwoPlane as cvtColorTwoPlane
from ._image import resize as resize
from ._rank import dilate as dilate
from ._rank import erode as erode
from ._rank import getStructuringElement as getStructuringElement
from ._rank import medianBlur as medianBlur
from ._rank import morphologyEx as morphologyEx
from ._records import HaarRecords as HaarRecords
from ._yuv import BT601 as BT601
from ._yuv import BT709 as BT709
from ._yuv import BT2020 as BT2020
from ._yuv import bgrToYUV as bgrToYUV
from ._yuv import yuvToBGR as yuvToBGR

__version__: str = _native.version

HOGDescriptor_getDefaultPeopleDetector = HOGDescriptor.getDefaultPeopleDetector
HOGDescriptor_getDaimlerPeopleDetector = HOGDescriptor.getDaimlerPeopleDetector
CascadeClassifier_convert = CascadeClassifier.convert
