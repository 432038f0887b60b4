"""What a camera sees, as arrays."""

import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from ._process import call


@dataclass(frozen=True)
class Frame:
    """Each array is by row and column."""

    #: In sRGB, at the fixed exposure. Colour has a last axis of three.
    image: NDArray[np.uint8]
    #: The radiance factor I/F, in the same shape.
    radiance: NDArray[np.float32]
    #: Metres along the optical axis; NaN for the sky.
    depth: NDArray[np.float32]
    #: Right, down and forward, along a last axis.
    normals: NDArray[np.float32]
    #: Indices into the camera's `classes`.
    classes: NDArray[np.uint8]
    #: Ids, as in `features`; 0 for none.
    boulders: NDArray[np.int64]
    craters: NDArray[np.int64]
    #: As the frame's entry in a camera output's poses.json.
    pose: dict[str, object]


class _Facts(TypedDict):
    width: int
    height: int
    cameraMatrix: list[list[float]]
    classes: list[str]
    frameCount: int


class _Frame(TypedDict):
    bands: int
    image: NDArray[np.uint8]
    radiance: NDArray[np.float32]
    depth: NDArray[np.float32]
    normals: NDArray[np.float32]
    classes: NDArray[np.uint8]
    boulders: NDArray[np.float64]
    craters: NDArray[np.float64]
    pose: dict[str, object]


class Camera:
    """The frames of a pose or a trajectory. Each is drawn when it is asked for."""

    def __init__(self, terrain: Mapping[str, object], view: object) -> None:
        self._opening = {"terrain": terrain, "camera": {"id": uuid.uuid4().hex, "view": view}}
        facts = cast(_Facts, call("camera", self._opening))
        self._count = facts["frameCount"]
        #: Rows and columns.
        self.shape = (facts["height"], facts["width"])
        #: As OpenCV takes it.
        self.camera_matrix = np.array(facts["cameraMatrix"], np.float64)
        self.classes = tuple(facts["classes"])

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Frame]:
        return map(self.frame, range(self._count))

    def frame(self, index: int = 0, *, right: bool = False) -> Frame:
        """`right` gives the second eye of a stereo pair."""
        flat = cast(_Frame, call("frame", {**self._opening, "index": index, "eye": int(right)}))
        picture = self.shape if flat["bands"] == 1 else (*self.shape, 3)
        return Frame(
            image=flat["image"].reshape(picture),
            radiance=flat["radiance"].reshape(picture),
            depth=flat["depth"].reshape(self.shape),
            normals=flat["normals"].reshape(*self.shape, 3),
            classes=flat["classes"].reshape(self.shape),
            boulders=flat["boulders"].astype(np.int64).reshape(self.shape),
            craters=flat["craters"].astype(np.int64).reshape(self.shape),
            pose=flat["pose"],
        )
