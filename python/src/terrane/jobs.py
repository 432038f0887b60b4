"""Jobs that write files, on all cores. Each returns the report that its command prints with --json."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict, cast

from ._process import OnProgress, call
from ._source import Overrides, PathLike, Source, job, whole
from .errors import TerraneError


class WrittenFile(TypedDict):
    type: str
    path: str
    bytes: int


class GenerateReport(TypedDict):
    files: list[WrittenFile]
    seconds: float


class SeedFolder(TypedDict):
    seed: int
    folder: str
    #: Their paths start in that folder.
    files: list[WrittenFile]


class SeedsReport(TypedDict):
    index: str
    seeds: list[SeedFolder]
    resumed_seeds: int
    seconds: float


def _run(name: str, given: Mapping[str, object], on_progress: OnProgress | None) -> dict[str, object]:
    return cast(dict[str, object], call(name, given, on_progress=on_progress))


def generate(
    source: Source,
    output_dir: PathLike | None = None,
    *,
    seed: int | None = None,
    set: Overrides | None = None,
    folder: PathLike | None = None,
    threads: int = 0,
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
) -> GenerateReport:
    """Writes a config's outputs."""
    given = job(source, folder, output_dir=whole(output_dir), seed=seed, set=set, threads=threads, overwrite=overwrite)
    return cast(GenerateReport, _run("generate", given, on_progress))


def generate_seeds(
    source: Source,
    seeds: range,
    output_dir: PathLike | None = None,
    *,
    set: Overrides | None = None,
    folder: PathLike | None = None,
    threads: int = 0,
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
) -> SeedsReport:
    """Writes a config's outputs into seed_N for each master seed. Run again, it makes only the rest."""
    if seeds.step != 1 or not seeds:
        raise TerraneError("seeds: must be a range with a step of 1, such as range(500)", "invalid_value")
    given = job(source, folder, output_dir=whole(output_dir), set=set, threads=threads, overwrite=overwrite)
    return cast(SeedsReport, _run("seeds", {**given, "seeds": {"first": seeds[0], "last": seeds[-1]}}, on_progress))


def render(
    source: Source,
    path: PathLike,
    *,
    size: int | None = None,
    time: str | None = None,
    sun_azimuth: float | None = None,
    sun_elevation: float | None = None,
    ambient: float | None = None,
    hillshade: bool | None = None,
    view: Literal["map", "globe"] | None = None,
    position: Sequence[float] | None = None,
    look_at: Sequence[float] | None = None,
    above_ground: bool | None = None,
    seed: int | None = None,
    set: Overrides | None = None,
    folder: PathLike | None = None,
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
) -> dict[str, object]:
    """Writes a lit picture as a PNG, obliquely from any `position`. Angles are degrees; `time` is UTC, ISO 8601."""
    light = {"sun_azimuth": sun_azimuth, "sun_elevation": sun_elevation, "ambient": ambient, "hillshade": hillshade}
    camera = {"from": position, "at": look_at, "above_ground": above_ground}
    given = job(
        source, folder, size=size, time=time, view=view, seed=seed, set=set, overwrite=overwrite, **light, **camera
    )
    return _run("render", {**given, "path": whole(path)}, on_progress)


def export(
    source: Source,
    target: str,
    out: PathLike,
    *,
    centre: Sequence[float] | None = None,
    extent: Sequence[float] | None = None,
    spacing: float | None = None,
    seed: int | None = None,
    set: Overrides | None = None,
    folder: PathLike | None = None,
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
) -> dict[str, object]:
    """Writes a folder as an engine or a simulator reads it. `extent` is a width and a height in metres."""
    region = {"centre": centre, "extent_m": extent, "spacing_m": spacing}
    given = job(source, folder, target=target, out=whole(out), seed=seed, set=set, overwrite=overwrite, **region)
    return _run("export", given, on_progress)


def bake(
    planet: PathLike,
    out: PathLike | None = None,
    *,
    draft: bool = False,
    seed: int | None = None,
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
) -> dict[str, object]:
    """Erodes a painted world, into `out` or the next Bake_NNN beside its Planet.json."""
    return _run("bake", job(planet, None, out=whole(out), draft=draft, seed=seed, overwrite=overwrite), on_progress)
