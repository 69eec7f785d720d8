"""The same calls under cv2 and cvgpu, with generated arguments."""

import cv2
import cvgpu
import numpy as np
import pytest
from compare import assert_same
from hypothesis import given
from hypothesis import strategies as st

BORDERS = st.sampled_from(
    [cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT, cv2.BORDER_DEFAULT]
)
ODD = st.integers(0, 20).map(lambda half: 2 * half + 1)
SMALL = st.floats(-4, 4, width=16)
DEPTH_PAIRS = st.sampled_from(
    [
        ("uint8", -1),
        ("uint8", cv2.CV_16S),
        ("uint8", cv2.CV_32F),
        ("uint8", cv2.CV_64F),
        ("uint16", -1),
        ("int16", cv2.CV_32F),
        ("float32", -1),
        ("float64", -1),
    ]
)


@st.composite
def frames(draw, dtype, most_channels=4):
    shape = draw(st.integers(1, 70)), draw(st.integers(1, 150)), draw(st.integers(0, most_channels))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if "int" in dtype else (-100, 100)
    return random.uniform(low, high, shape if shape[2] else shape[:2]).astype(dtype)


def compare(kind, name, frame, *arguments, gain=None, **named):
    """Without a gain, to the bit. With one, to the rounding of sums that large."""
    expected = getattr(cv2, name)(frame, *arguments, **named)
    given_frame = kind.put(frame)
    got = getattr(cvgpu, name)(given_frame, *arguments, **named)
    assert type(got) is type(given_frame)
    tolerance = 0
    if gain is not None:
        tolerance = (expected.dtype.kind != "f") + 2e-6 * (
            gain * float(np.abs(frame.astype(float)).max()) + 4
        )
    assert_same(kind.get(got), expected, tolerance)


@given(data=st.data(), dtype=st.sampled_from(["uint8", "uint16", "int16", "float32", "float64"]))
def test_gaussian(kind, data, dtype):
    sigma = data.draw(st.sampled_from([0, 0.5, 1.7, 6]))
    size = data.draw(st.tuples(ODD, ODD) | st.just((0, 0)) if sigma else st.tuples(ODD, ODD))
    cv2.setNumThreads(1)  # with more, it gets the rows of a short frame wrong
    compare(
        kind,
        "GaussianBlur",
        data.draw(frames(dtype)),
        size,
        sigma,
        sigmaY=data.draw(st.sampled_from([0, 2.5])),
        borderType=data.draw(BORDERS),
        gain=None if dtype[0] == "u" else 1,
    )


@given(data=st.data(), dtype=st.sampled_from(["uint8", "uint8", "uint16", "int16", "float32"]))
def test_blur(kind, data, dtype):
    size = data.draw(
        st.tuples(st.integers(1, 36), st.integers(1, 36)).filter(lambda s: s[0] * s[1] != 2)
    )
    anchor = data.draw(
        st.just((-1, -1)) | st.tuples(st.integers(0, size[0] - 1), st.just(size[1] // 2))
    )
    compare(
        kind,
        "blur",
        data.draw(frames(dtype)),
        size,
        anchor=anchor,
        borderType=data.draw(BORDERS),
        gain=1 if dtype == "float32" else None,
    )


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("side", [2, 4, 6, 16, 18, 20, 32, 100, 182, 401])
def test_blur_of_a_picture(kind, mosaic, side, dtype):
    frame = mosaic[300:780, 500:1143].astype(dtype) * (257 if dtype == "uint16" else 1)
    compare(kind, "blur", frame, (side, side))


@given(data=st.data(), depths=DEPTH_PAIRS, normalize=st.booleans())
def test_box(kind, data, depths, normalize):
    size = data.draw(st.tuples(st.integers(2, 12), st.integers(2, 12)))
    compare(
        kind,
        "boxFilter",
        data.draw(frames(depths[0])),
        depths[1],
        size,
        normalize=normalize,
        gain=1 if normalize else 144,
    )


@given(data=st.data(), depths=DEPTH_PAIRS, delta=SMALL, border=BORDERS)
def test_separable(kind, data, depths, delta, border):
    row, column = (np.array(data.draw(st.lists(SMALL, min_size=1, max_size=9))) for _ in "xy")
    compare(
        kind,
        "sepFilter2D",
        data.draw(frames(depths[0])),
        depths[1],
        row,
        column,
        delta=delta,
        borderType=border,
        gain=abs(row).sum() * abs(column).sum(),
    )


@given(data=st.data(), depths=DEPTH_PAIRS, delta=SMALL, border=BORDERS, integers=st.booleans())
def test_dense(kind, data, depths, delta, border, integers):
    shape = data.draw(st.tuples(st.integers(1, 9), st.integers(1, 9)))
    kernel = (
        np.random.default_rng(shape)
        .uniform(-2, 2, shape)
        .astype("int64" if integers else "float32")
    )
    compare(
        kind,
        "filter2D",
        data.draw(frames(depths[0])),
        depths[1],
        kernel,
        delta=delta,
        borderType=border,
        gain=abs(kernel).sum(),
    )


@given(
    data=st.data(), depths=DEPTH_PAIRS, size=st.sampled_from([1, 3, 5, 7]), scale=SMALL, delta=SMALL
)
def test_derivatives(kind, data, depths, size, scale, delta):
    frame = data.draw(frames(depths[0]))
    named = {
        "scale": scale,
        "delta": delta,
        "borderType": data.draw(BORDERS),
        "gain": 4 ** max(size, 3) * abs(scale),
    }
    orders = data.draw(st.sampled_from([(1, 0), (0, 1), (1, 1), (2, 0)]))
    compare(kind, "Sobel", frame, depths[1], *orders, ksize=size, **named)
    compare(kind, "Scharr", frame, depths[1], 0, 1, **named)
    compare(kind, "Laplacian", frame, depths[1], ksize=size, **named)


@given(frame=frames("uint8", 1), squeeze=st.integers(1, 255))
def test_equalize(kind, frame, squeeze):
    compare(kind, "equalizeHist", frame // squeeze)


@given(
    data=st.data(), dtype=st.sampled_from(["uint8", "int8", "int16", "int32", "float32", "float64"])
)
def test_channels(kind, data, dtype):
    frame = data.draw(frames(dtype, 7))
    planes = cvgpu.split(kind.put(frame))
    assert_same(tuple(map(kind.get, planes)), cv2.split(frame))
    parts = [frame, frame[::-1].copy()]
    assert_same(kind.get(cvgpu.merge([kind.put(part) for part in parts])), cv2.merge(parts))
    assert_same(kind.get(cvgpu.merge(planes)), cv2.merge(cv2.split(frame)))
    channel = data.draw(st.integers(0, len(planes) - 1))
    compare(kind, "extractChannel", frame, channel)
    if kind.name == "jax":
        with pytest.raises(cvgpu.error, match="cannot be written"):
            cvgpu.insertChannel(planes[0], kind.put(frame), channel)
        return
    inserted = cvgpu.insertChannel(planes[0], kind.put(frame), channel)
    assert_same(kind.get(inserted), cv2.insertChannel(kind.get(planes[0]), frame.copy(), channel))
    channels = st.integers(0, 2 * len(planes) - 1)
    sources = data.draw(st.dictionaries(channels, channels | st.just(-1), min_size=1))
    pairs = [number for to, source in sources.items() for number in (source, to)]
    got, expected = [kind.put(frame), kind.put(frame)], [frame.copy(), frame.copy()]
    cvgpu.mixChannels([kind.put(part) for part in parts], got, pairs)
    cv2.mixChannels(parts, expected, pairs)
    assert_same([kind.get(each) for each in got], expected)


def test_a_kernel_for_each_channel(kind, faces):
    sharpen = [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]
    got = cvgpu.filterChannels(kind.put(faces), -1, [cvgpu.Kernel.gaussian((5, 5)), None, sharpen])
    blue, green, red = cv2.split(faces)
    expected = cv2.GaussianBlur(blue, (5, 5), 0), green, cv2.filter2D(red, -1, np.array(sharpen))
    assert_same(kind.get(got), cv2.merge(expected))


def test_host_frames_past_the_limits(faces):
    bands = np.dstack([faces[:90, :90]] * 3)
    assert_same(cvgpu.GaussianBlur(bands, (5, 5), 0), cv2.GaussianBlur(bands, (5, 5), 0))
    kernel = np.ones((131, 140)) / 18000
    assert_same(cvgpu.filter2D(faces, -1, kernel), cv2.filter2D(faces, -1, kernel), 1)


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080), (3839, 2160), (2, 2160)])
def test_large_frames(kind, mosaic, size):
    frame = mosaic[: size[1], : size[0]]
    compare(kind, "GaussianBlur", frame, (9, 9), 0)
    compare(kind, "Sobel", frame, cv2.CV_32F, 1, 0)
    compare(kind, "extractChannel", frame, 1)


def test_constants_are_cv2s():
    names = [name for name in dir(cvgpu) if isinstance(getattr(cvgpu, name), int)]
    # cv2 writes no NV12 or NV21, and has no choice of a video's matrix.
    names = [name for name in names if "2YUV_NV" not in name and not name.startswith("BT")]
    assert len(names) > 30
    assert {name: getattr(cvgpu, name) for name in names} == {
        name: getattr(cv2, name) for name in names
    }
