"""Morphology, medians, resizing and colour under cv2 and cvgpu, with generated arguments."""

import cv2
import cvgpu
import numpy as np
import pytest
from compare import assert_same
from hypothesis import given
from hypothesis import strategies as st
from test_filters import BORDERS, compare, frames

DTYPES = st.sampled_from(["uint8", "uint8", "uint16", "int16", "float32"])
SIZES = st.tuples(st.integers(1, 24), st.integers(1, 24))
HOST_ONLY = ("HSV", "Lab", "LAB", "YCrCb")
CODES = [
    name
    for name in dir(cvgpu)
    if name.startswith("COLOR_") and hasattr(cv2, name) and not any(map(name.count, HOST_ONLY))
]


@given(shape=st.integers(0, 3), size=SIZES)
def test_structuring_element(shape, size):
    assert_same(cvgpu.getStructuringElement(shape, size), cv2.getStructuringElement(shape, size))


@given(data=st.data(), dtype=DTYPES, op=st.integers(0, 6), border=BORDERS)
def test_morphology(kind, data, dtype, op, border):
    element = data.draw(
        st.none()
        | st.builds(np.ones, SIZES)
        | st.builds(cv2.getStructuringElement, st.integers(0, 3), SIZES)
    )
    named = {"iterations": data.draw(st.integers(0, 3)), "borderType": border}
    if data.draw(st.booleans()):
        named["borderValue"] = data.draw(st.sampled_from([7, (1, 200, 3)]))
    frame = data.draw(frames(dtype))
    if op < 2:
        compare(kind, ("erode", "dilate")[op], frame, element, **named)
    else:
        compare(kind, "morphologyEx", frame, op, element, **named)


def test_hit_or_miss(kind, faces):
    mask = (faces[:, :300, 1] > 90).astype("uint8") * 255
    corner = np.array([[0, -1, -1], [1, 1, -1], [0, 1, 0]])
    assert cv2.morphologyEx(mask, cv2.MORPH_HITMISS, corner).any()
    compare(kind, "morphologyEx", mask, cv2.MORPH_HITMISS, corner)


@given(data=st.data(), dtype=DTYPES, half=st.integers(0, 9))
def test_median(kind, data, dtype, half):
    frame, size = data.draw(frames(dtype)), 2 * half + 1
    if size <= 5 or (dtype == "uint8" and frame.shape[2:] != (2,)):
        compare(kind, "medianBlur", frame, size)
        return
    padded = np.pad(frame, [(half, half)] * 2 + [(0, 0)] * (frame.ndim - 2), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size), (0, 1))
    got = kind.get(cvgpu.medianBlur(kind.put(frame), size))
    assert_same(got.reshape(frame.shape), np.median(windows, (-2, -1)).astype(dtype))


def test_channels_and_planes(kind, faces):
    frame = faces[:90, :131].copy()
    expected = frame.copy()
    expected[..., 1] = cv2.medianBlur(frame[..., 1].copy(), 5)
    assert_same(kind.get(cvgpu.medianBlur(kind.put(frame), 5, channels=[1])), expected)
    planes = kind.put(frame.transpose(2, 0, 1).copy())
    expected[..., 1] = cv2.erode(frame[..., 1].copy(), None)
    for got, interleaved in (
        (cvgpu.erode(planes, None, channels=[1], layout="CHW"), expected),
        (cvgpu.dilate(planes, None, layout="CHW"), cv2.dilate(frame, None)),
        (cvgpu.resize(planes, (50, 40), layout="CHW"), cv2.resize(frame, (50, 40))),
        (cvgpu.cvtColor(planes, cv2.COLOR_BGR2RGB, layout="CHW"), frame[..., ::-1]),
    ):
        assert_same(kind.get(got), interleaved.transpose(2, 0, 1))


@given(data=st.data(), dtype=DTYPES, interpolation=st.sampled_from([0, 1, 3, 5]))
def test_resize(kind, data, dtype, interpolation):
    frame = data.draw(frames(dtype))
    factor = data.draw(st.sampled_from([0, 0, 0.5, 1 / 3, 0.71, 2.3]))
    factor *= min(frame.shape[:2]) > 1
    size = None if factor else data.draw(st.tuples(st.integers(1, 170), st.integers(1, 90)))
    # cv2 gives the wider depths to Intel's IPP, whose weights are more precise than OpenCV's.
    cv2.ipp.setUseIPP(False)
    gain = None if dtype == "uint8" or interpolation == 0 else 0 if "int" in dtype else 10
    compare(
        kind, "resize", frame, size, fx=factor, fy=factor, interpolation=interpolation, gain=gain
    )
    cv2.ipp.setUseIPP(True)


@pytest.mark.parametrize("name", CODES)
def test_colour(kind, name):
    code, source = getattr(cv2, name), name.removeprefix("COLOR_").partition("2")[0]
    channels = {"GRAY": 1, "YUV": 1 + ("_YUY" in name)}.get(source, len(source))
    assert getattr(cvgpu, name) == code
    frame = np.random.default_rng(code).integers(0, 256, (18, 70, channels), "uint8").squeeze()
    compare(kind, "cvtColor", frame, code)


def test_a_code_gives_only_the_order_of_colours(kind, faces):
    frame = faces[:50, :70].copy()
    compare(kind, "cvtColor", cv2.cvtColor(frame, cv2.COLOR_BGR2BGRA), cv2.COLOR_BGR2GRAY)
    compare(kind, "cvtColor", frame, cv2.COLOR_BGRA2RGBA)
    compare(kind, "cvtColor", frame[..., 0].copy(), cv2.COLOR_GRAY2BGR, dstCn=4)


def test_a_surface_goes_to_colour_and_to_detectors(kind, faces, face_model):
    surface = cvgpu.cvtColor(kind.put(faces), cvgpu.COLOR_BGR2YUV_NV12)
    host = kind.get(surface)
    colour = cv2.cvtColor(cv2.cvtColor(faces, cv2.COLOR_BGR2YUV_I420), cv2.COLOR_YUV2BGR_I420)
    assert_same(cv2.cvtColor(host, cv2.COLOR_YUV2BGR_NV12), colour)
    planes = surface[:360], surface[360:].reshape(180, -1, 2)
    assert_same(kind.get(cvgpu.cvtColorTwoPlane(*planes, cv2.COLOR_YUV2BGR_NV12)), colour)
    expected = cv2.CascadeClassifier(face_model).detectMultiScale(host[:360], 1.3)
    got = cvgpu.CascadeClassifier(face_model).detectMultiScale(surface, 1.3, layout="NV12")
    assert len(got) and sorted(map(tuple, got)) == sorted(map(tuple, expected))


def test_a_videos_planes(kind, faces):
    surface = cvgpu.cvtColor(faces, cvgpu.COLOR_BGR2YUV_NV12)
    planes = surface[:360], surface[360:].reshape(180, -1, 2)
    got = kind.get(cvgpu.yuvToBGR(*map(kind.put, planes), matrix=cvgpu.BT601))
    assert cv2.absdiff(got, cv2.cvtColor(surface, cv2.COLOR_YUV2BGR_NV12)).max() <= 1
    full = cvgpu.bgrToYUV(kind.put(faces), fullRange=True, subsampling=444)
    assert cv2.absdiff(kind.get(cvgpu.yuvToBGR(*full, fullRange=True)), faces).max() <= 1
    odd = cvgpu.bgrToYUV(kind.put(faces[:5, :7]), paired=True)
    assert [tuple(plane.shape) for plane in odd] == [(5, 7), (3, 4, 2)]


def test_batches_and_outputs(kind, faces):
    crops = [faces[:40, :70], faces[100:190, 300:333]]
    got = cvgpu.resize([kind.put(crop) for crop in crops], (32, 24))
    small = [cv2.resize(crop, (32, 24)) for crop in crops]
    assert_same([kind.get(each) for each in got], small)
    grey = np.stack([cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in small])
    assert_same(
        kind.get(cvgpu.cvtColor(kind.put(np.stack(small)), cv2.COLOR_BGR2GRAY)), grey[..., None]
    )
    colour = cvgpu.cvtColor(kind.put(grey), cv2.COLOR_GRAY2BGR, layout="NHW")
    assert_same(kind.get(colour), np.repeat(grey[..., None], 3, -1))
    if kind.name != "jax":
        canvas = kind.put(np.zeros((30, 40, 3), "uint8"))
        cvgpu.resize(kind.put(crops[0]), (32, 24), dst=canvas[3:27, 5:37])
        assert_same(kind.get(canvas), np.pad(small[0], [(3, 3), (5, 3), (0, 0)]))


def test_host_arrays_have_the_rest_of_imgproc(faces):
    frame = faces[:60, :90]
    for name, *arguments in (
        ("cvtColor", cv2.COLOR_BGR2HSV),
        ("cvtColor", cv2.COLOR_BGR2YUV_YV12),
        ("resize", (200, 31), None, 0, 0, cv2.INTER_LANCZOS4),
    ):
        assert_same(getattr(cvgpu, name)(frame, *arguments), getattr(cv2, name)(frame, *arguments))
    assert_same(cvgpu.erode(frame / 3, None), cv2.erode(frame / 3, None))


def test_bad_arguments_are_named(faces):
    output = np.zeros_like(faces)
    for call, words in (
        (lambda: cvgpu.medianBlur(faces, 4, output), "size is 4"),
        (lambda: cvgpu.erode(faces, None, output, (3, 0)), r"anchor is \(3, 0\)"),
        (lambda: cvgpu.morphologyEx(faces, 9, None, output), "operation is 9"),
        (lambda: cvgpu.dilate(faces, None, output, channels=[3]), "channel 3"),
        (lambda: cvgpu.resize(faces, (0, 5), output), "size is 0x5"),
        (lambda: cvgpu.cvtColor(faces, cv2.COLOR_YUV2BGR_NV12, output), "src is 8UC3"),
        (lambda: cvgpu.getStructuringElement(0, (0, 3)), "element is 0x3"),
    ):
        with pytest.raises(cvgpu.error, match=words):
            call()
    assert not output.any()
