"""Questions about the ground."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._process import call, to_json
from ._source import Overrides, PathLike, Source, camel_case, job, whole
from .camera import Camera
from .errors import TerraneError

Floats = NDArray[np.float64]

_FEATURE_KEYS = {
    "craters": "x y diameter age_gyr id manual floor_depth rim_height depth_ratio freshness complex",
    "boulders": "x y ground diameter height burial yaw lean id model wear parent piece rest tilt tilt_azimuth",
}
_KEY_TYPES = {
    **dict.fromkeys(["id", "parent", "piece", "rest"], "int64"),
    **dict.fromkeys(["manual", "complex", "model"], "bool"),
}


class Window(NamedTuple):
    """In the order that GIS libraries give bounds."""

    min_x: float
    min_y: float
    max_x: float
    max_y: float


@dataclass(frozen=True)
class Grid:
    #: Metres at cell centres, by row and column; NaN where there is no data.
    heights: Floats
    #: From cells to x and y, in GDAL's order.
    transform: tuple[float, ...]

    def centres(self) -> tuple[Floats, Floats]:
        """The x and the y of each cell's centre."""
        rows, columns = np.indices(self.heights.shape) + 0.5
        left, x_per_column, x_per_row, top, y_per_column, y_per_row = self.transform
        return left + columns * x_per_column + rows * x_per_row, top + columns * y_per_column + rows * y_per_row


@dataclass(frozen=True)
class Hits:
    #: Metres along each ray; NaN for one that meets no ground.
    distances: Floats
    #: x, y and height, along a last axis.
    places: Floats


class _Facts(TypedDict, total=False):
    bounds: dict[str, float]
    crs: str
    materials: list[str]


class _Tile(TypedDict):
    #: Of the whole grid.
    shape: list[int]
    column: int
    row: int
    width: int
    height: int
    heights: Floats


def _broadcast(**given: ArrayLike) -> dict[str, Floats]:
    try:
        arrays = np.broadcast_arrays(*(np.asarray(each, np.float64) for each in given.values()))
    except ValueError as error:
        raise TerraneError(f"{' and '.join(given)}: {error}", "invalid_value") from None
    return dict(zip(given, arrays, strict=True))


class Terrain:
    """The ground of a source. `spacing` is the detail wanted, as the pixel size of a grid in metres.

    It needs no closing, and may be pickled or used after a fork.
    """

    def __init__(self, opening: Mapping[str, object]) -> None:
        self._opening = {**opening, "id": uuid.uuid4().hex}
        facts = cast(_Facts, self._ask("open", {}))
        #: Where the base has its grid, or else all of a whole body. An endless plane has none.
        self.bounds = (
            Window(*(facts["bounds"][key] for key in ("minX", "minY", "maxX", "maxY"))) if "bounds" in facts else None
        )
        #: The system of x and y, as GDAL and pyproj read it.
        self.crs = facts.get("crs")
        #: What the ground may be made of, in the order of `materials_at`.
        self.materials = tuple(facts["materials"])

    def _ask(self, name: str, given: Mapping[str, object], arrays: Mapping[str, Floats] | None = None) -> object:
        return call(name, {"terrain": self._opening, **camel_case(given)}, arrays)

    def _at_points(self, name: str, x: ArrayLike, y: ArrayLike, spacing: float) -> tuple[object, tuple[int, ...]]:
        points = _broadcast(xs=x, ys=y)
        return self._ask(name, {"spacing_m": spacing}, points), points["xs"].shape

    def grid(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        pixel_size: float | None = None,
        centre_x: float | None = None,
        centre_y: float | None = None,
    ) -> Grid:
        """The heights over a region, given as in a config. With no arguments, over the base's grid."""
        fields = {
            "width": width,
            "height": height,
            "pixel_size": pixel_size,
            "centre_x": centre_x,
            "centre_y": centre_y,
        }
        region = {name: value for name, value in fields.items() if value is not None}
        heights = np.empty((0, 0))

        def paste(part: object) -> None:
            nonlocal heights
            tile = cast(_Tile, part)
            heights = heights if heights.size else np.empty(tile["shape"])
            inside = heights[tile["row"] :, tile["column"] :][: tile["height"], : tile["width"]]
            inside[:] = tile["heights"].reshape(inside.shape)

        transform = call("grid", {"terrain": self._opening, "region": region or None}, on_part=paste)
        return Grid(heights, tuple(cast(list[float], transform)))

    def heights_at(self, x: ArrayLike, y: ArrayLike, spacing: float) -> Floats:
        """Metres, in the shape that x and y broadcast to; NaN where there is no data."""
        heights, shape = self._at_points("heights", x, y, spacing)
        return cast(Floats, heights).reshape(shape)

    def normals_at(self, x: ArrayLike, y: ArrayLike, spacing: float) -> Floats:
        """Unit normals: east, north and up along a last axis."""
        normals, shape = self._at_points("normals", x, y, spacing)
        return cast(Floats, normals).reshape(*shape, 3)

    def materials_at(self, x: ArrayLike, y: ArrayLike, spacing: float) -> NDArray[np.float32]:
        """The share of each of `materials`, along a last axis."""
        shares, shape = self._at_points("materials", x, y, spacing)
        return cast(NDArray[np.float32], shares).reshape(*shape, len(self.materials))

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        spacing: float,
        to: ArrayLike | None = None,
        max_distance: float | None = None,
    ) -> Hits:
        """Where rays first meet the ground. Along a last axis, places are x, y and height, and directions are east,
        north and up. Rays that go `to` places end there."""
        given = {"from": origins, "direction": directions, "to": to}
        triples = {name: each for name, each in given.items() if each is not None}
        if any(np.shape(each)[-1:] != (3,) for each in triples.values()):
            raise TerraneError("each place and direction must be three numbers, along the last axis", "invalid_value")
        rays = _broadcast(**triples)
        flat = cast(Floats, self._ask("raycast", {"spacing_m": spacing, "max_distance_m": max_distance}, rays))
        hits = flat.reshape(*rays["from"].shape[:-1], 4)
        return Hits(hits[..., 0], hits[..., 1:])

    def features(
        self, kind: Literal["craters", "boulders"], window: tuple[float, float, float, float], spacing: float
    ) -> NDArray[np.void]:
        """Those that reach into a window, as a structured array with the keys of their lists."""
        keys = _FEATURE_KEYS.get(kind, "").split()
        given = {"kind": kind, "keys": keys, "window": camel_case(Window(*window)._asdict()), "spacing_m": spacing}
        columns = cast(list[Floats], self._ask("features", given))
        table = np.empty(len(columns[0]), [(key, _KEY_TYPES.get(key, "float64")) for key in keys])
        for key, column in zip(keys, columns, strict=True):
            table[key] = column
        return table

    def camera(self, *, trajectory: PathLike | None = None, **view: object) -> Camera:
        """A camera with the fields of a camera output, less `path`, `images` and `min_pixels`."""
        if trajectory is not None:
            view["trajectory"] = whole(trajectory)
        return Camera(self._opening, json.loads(to_json(view)))


def load(
    source: Source,
    *,
    seed: int | None = None,
    set: Overrides | None = None,
    folder: PathLike | None = None,
    bare: bool = False,
) -> Terrain:
    """Opens a source. A dictionary's paths start at `folder`. `bare` leaves out the boulders that are 3D models."""
    return Terrain(job(source, folder, seed=seed, set=set, bare=bare))
