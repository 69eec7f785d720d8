"""cv2.cvgpu on NumPy arrays and on GpuMats.

CVGPU_DATA names the C tests' data folder. Without a GPU the GpuMat cases are skipped, and
CVGPU_REQUIRE_GPU=1 makes them fail.
"""

import contextlib
import io
import os
import re
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

DATA = Path(os.environ["CVGPU_DATA"]).resolve()
MOSAIC = cv2.imread(str(DATA / "mosaic.ppm"))
PORTRAITS = MOSAIC[:360, :1440].copy()
STREET = MOSAIC[:360, 480:960].copy()
MODEL = DATA / "haarcascades" / "haarcascade_frontalface_alt.xml"
MANUAL = Path(__file__).resolve().parents[5] / "docs" / "cv2-module.md"

needs_objdetect = unittest.skipUnless(hasattr(cv2, "HOGDescriptor"), "needs objdetect")


def listed(boxes):
    return sorted(map(tuple, boxes))


class Cases:
    """What holds for both kinds of array. put() makes that kind, and get() asserts it."""

    def test_filters_are_imgprocs(self):
        kernel = np.array([[1, -2, 3], [4, 0, -1]], np.float32)
        short, gpu = cv2.CV_16S, cv2.cvgpu
        pairs = [
            (gpu.createGaussianFilter, ((7, 5), 1.5), -1, cv2.GaussianBlur(STREET, (7, 5), 1.5)),
            (gpu.createBoxFilter, ((5, 3),), -1, cv2.blur(STREET, (5, 3))),
            (gpu.createLinearFilter, (kernel,), short, cv2.filter2D(STREET, short, kernel)),
            (
                gpu.createSeparableLinearFilter,
                tuple(kernel),
                short,
                cv2.sepFilter2D(STREET, short, *kernel),
            ),
            (gpu.createSobelFilter, (1, 0), short, cv2.Sobel(STREET, short, 1, 0)),
            (gpu.createDerivFilter, (0, 2, 5), short, cv2.Sobel(STREET, short, 0, 2, ksize=5)),
            (gpu.createScharrFilter, (0, 1), short, cv2.Scharr(STREET, short, 0, 1)),
            (gpu.createLaplacianFilter, (), short, cv2.Laplacian(STREET, short)),
        ]
        for create, arguments, depth, expected in pairs:
            with self.subTest(create.__name__):
                result = self.get(create(cv2.CV_8UC3, depth, *arguments).apply(self.put(STREET)))
                self.assertEqual(result.dtype, expected.dtype)
                assert_array_equal(result, expected)

    def test_rank_filters_are_imgprocs(self):
        disc, gpu = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 5)), cv2.cvgpu
        for made, expected in (
            (gpu.createMedianFilter(cv2.CV_8UC3, 5), cv2.medianBlur(STREET, 5)),
            (gpu.createBoxMaxFilter(cv2.CV_8UC3, (3, 3)), cv2.dilate(STREET, None)),
            (
                gpu.createMorphologyFilter(cv2.MORPH_ERODE, cv2.CV_8UC3, disc, iterations=2),
                cv2.erode(STREET, disc, iterations=2),
            ),
        ):
            assert_array_equal(self.get(made.apply(self.put(STREET))), expected)

    def test_an_output_that_fits_is_filled_and_may_be_the_input(self):
        blur = cv2.cvgpu.createGaussianFilter(cv2.CV_8UC3, -1, (5, 5), 0)
        frame, other = self.put(STREET), self.put(np.zeros_like(STREET))
        blur.apply(frame, other, None)
        blur.apply(src=frame, dst=frame)
        assert_array_equal(self.get(other), cv2.GaussianBlur(STREET, (5, 5), 0))
        assert_array_equal(self.get(frame), self.get(other))

        small = self.put(STREET[:9, :9])
        self.assertEqual(self.get(blur.apply(frame, small)).shape, STREET.shape)
        assert_array_equal(self.get(small), STREET[:9, :9])

    def test_split_and_merge(self):
        planes = cv2.cvgpu.split(self.put(STREET))
        assert_array_equal([self.get(plane) for plane in planes], cv2.split(STREET))
        assert_array_equal(self.get(cv2.cvgpu.merge(planes[::-1])), STREET[..., ::-1])

    def test_a_descriptor_holds_its_windows_blocks(self):
        hog = cv2.cvgpu.HOG.create()
        frame = self.put(STREET[:136, :80])
        blocks = self.get(hog.computeBlocks(frame)).reshape(16, 9, 36)
        assert_allclose(np.linalg.norm(blocks, axis=2), 1, atol=0.01)
        last = blocks[1:, 2:]
        assert_allclose(self.get(hog.compute(frame))[5], last.transpose(1, 0, 2).ravel(), atol=1e-6)
        hog.setDescriptorFormat(cv2.cvgpu.HOG_DESCR_FORMAT_ROW_BY_ROW)
        assert_allclose(self.get(hog.compute(frame))[5], last.ravel(), atol=1e-6)

    def test_an_svm_scores_the_descriptors(self):
        hog = cv2.cvgpu.HOG_create(win_size=(32, 32))
        frame = self.put(STREET[:64, :96])
        descriptors = self.get(hog.compute(frame))
        weights = np.random.default_rng(1).normal(size=hog.getDescriptorSize()).astype(np.float32)
        hog.setSVMDetector(weights)
        hog.setHitThreshold(-1000)
        corners, scores = hog.detect(frame)
        assert_array_equal(corners, [(x, y) for y in range(0, 40, 8) for x in range(0, 72, 8)])
        assert_allclose(np.ravel(scores), descriptors @ weights, atol=1e-3)
        assert_array_equal(hog.detectWithoutConf(frame), corners)

        found = cv2.cvgpu.Detections()
        hog.setGroupThreshold(0)
        hog.detectMultiScaleAsync(frame, found)
        boxes = found.fetch()[0]
        assert_array_equal(boxes[: len(corners), :2], corners)
        assert_array_equal(hog.detectMultiScaleWithoutConf(frame), boxes)

    @needs_objdetect
    def test_people_are_opencvs(self):
        theirs, ours = cv2.HOGDescriptor(), cv2.cvgpu.HOG.create()
        theirs.setSVMDetector(cv2.HOGDescriptor.getDefaultPeopleDetector())
        ours.setSVMDetector(ours.getDefaultPeopleDetector())
        ours.setHitThreshold(-1)
        expected, expected_scores = theirs.detectMultiScale(STREET, hitThreshold=-1)
        boxes, scores = ours.detectMultiScale(self.put(STREET))
        self.assertGreater(len(expected), 0)
        self.assertEqual(listed(boxes), listed(expected))
        self.assertEqual(len(scores), len(expected_scores))

    def test_both_forms_of_a_cascade_agree(self):
        cascade = cv2.cvgpu.CascadeClassifier.create(MODEL)
        self.assertEqual(cascade.getClassifierSize(), (20, 20))
        frame = self.put(PORTRAITS)
        objects = cascade.detectMultiScale(frame)
        found = cv2.cvgpu.Detections()
        cascade.detectMultiScaleAsync(frame, found)
        boxes, scores, neighbors = found.fetch()
        self.assertTrue(found.ready())
        self.assertGreater(len(boxes), 1)
        assert_array_equal(self.get(objects)[0], boxes)
        assert_array_equal(cascade.convert(objects), boxes)
        self.assertEqual(len(scores), len(boxes))
        self.assertGreater(np.min(neighbors), cascade.getMinNeighbors())

        nothing = cascade.detectMultiScale(self.put(np.zeros((50, 50), np.uint8)))
        self.assertEqual(len(cascade.convert(nothing)), 0)

    @needs_objdetect
    def test_faces_are_opencvs(self):
        cascade = cv2.cvgpu.CascadeClassifier.create(MODEL)
        cascade.setScaleFactor(1.1)
        cascade.setMinObjectSize((40, 40))
        boxes = cascade.convert(cascade.detectMultiScale(self.put(PORTRAITS)))
        theirs = cv2.CascadeClassifier(str(MODEL))
        expected = theirs.detectMultiScale(PORTRAITS, 1.1, 4, minSize=(40, 40))
        self.assertGreater(len(expected), 0)
        self.assertEqual(listed(boxes), listed(expected))

    def test_threads_share_an_object(self):
        hog = cv2.cvgpu.HOG.create()
        frames = [self.put(STREET[i : i + 160, :96]) for i in range(16)]
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(hog.compute, frames))
        for frame, result in zip(frames, results):
            assert_array_equal(self.get(result), self.get(hog.compute(frame)))

    def test_errors_are_cv2_errors(self):
        blur = cv2.cvgpu.createBoxFilter(cv2.CV_8UC1, -1, (3, 3))
        frame = self.put(STREET)
        for words, call in [
            ("another type", lambda: blur.apply(frame)),
            ("src is empty", lambda: blur.apply(None)),
            ("Overload resolution failed", lambda: blur.apply(frame, None, "stream")),
            ("width is 4", lambda: cv2.cvgpu.createGaussianFilter(cv2.CV_8U, -1, (4, 3), 1)),
            ("missing.xml", lambda: cv2.cvgpu.CascadeClassifier.create(DATA / "missing.xml")),
            ("setSVMDetector", lambda: cv2.cvgpu.HOG.create().detect(frame)),
            ("no result", lambda: cv2.cvgpu.Detections().fetch()),
        ]:
            with self.subTest(words), self.assertRaisesRegex(cv2.error, words):
                call()

    def test_the_manuals_example_runs(self):
        examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        chosen = [code for code in examples if ("cv2.cuda" in code) == self.on_device]
        self.assertGreater(len(chosen), 0)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            cv2.imwrite("picture.bmp", PORTRAITS)
            Path(MODEL.name).symlink_to(MODEL)
            for code in chosen:
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec(code, {})  # noqa: S102
                self.assertIn("face", printed.getvalue())


class NumPyArrays(Cases, unittest.TestCase):
    on_device = False

    def put(self, array):
        return array.copy()

    def get(self, result):
        self.assertIsInstance(result, np.ndarray)
        return result

    def test_a_view_is_a_whole_image(self):
        blur = cv2.cvgpu.createGaussianFilter(cv2.CV_8UC3, -1, (5, 5), 0)
        for view in STREET[10:50, 20:90], STREET[::-2, ::3]:
            assert_array_equal(blur.apply(view), cv2.GaussianBlur(view.copy(), (5, 5), 0))


class GpuMats(Cases, unittest.TestCase):
    on_device = True

    def setUp(self):
        if cv2.cuda.getCudaEnabledDeviceCount() > 0:
            return
        if os.environ.get("CVGPU_REQUIRE_GPU") == "1":
            self.fail("there is no GPU, and CVGPU_REQUIRE_GPU=1 makes its cases fail")
        self.skipTest("needs a GPU and an OpenCV built with CUDA")

    def put(self, array):
        return cv2.cuda.GpuMat(np.ascontiguousarray(array))

    def get(self, result):
        self.assertIsInstance(result, cv2.cuda.GpuMat)
        return result.download()

    def test_a_stream_mixes_it_with_cv2_cuda(self):
        blur = cv2.cvgpu.createGaussianFilter(cv2.CV_8UC3, -1, (5, 5), 0)
        frame, smooth = self.put(STREET), self.put(STREET)
        stream = cv2.cuda.Stream()
        negative = cv2.cuda.bitwise_not(frame, stream=stream)
        self.assertEqual(blur.apply(negative, smooth, stream).cudaPtr(), smooth.cudaPtr())
        planes = cv2.cvgpu.split(smooth, stream=stream)
        brightest = cv2.cuda.max(planes[0], planes[2], stream=stream)
        stream.waitForCompletion()
        expected = cv2.GaussianBlur(~STREET, (5, 5), 0)
        assert_array_equal(self.get(brightest), expected[..., ::2].max(axis=2))


if __name__ == "__main__":
    unittest.main()
