import json
import os
import subprocess

import numpy as np
import pytest

import terrane


def test_a_grid_and_its_points_are_what_the_command_samples(site, tmp_path, monkeypatch):
    (tmp_path / "é site.json").write_text(json.dumps(site))
    monkeypatch.chdir(tmp_path)
    terrain = terrane.load("é site.json", seed=np.int64(3))
    grid = terrain.grid(width=7, height=5, pixel_size=0.5, centre_x=100)
    x, y = grid.centres()
    assert (x[0, 0], y[0, 0], grid.heights.shape) == (98.5, 1, (5, 7))

    command = ["node", os.environ["TERRANE"], "sample", "é site.json", "--spacing", "0.5", "--seed", "3", "--normals"]
    command.append("--materials")
    lines = "".join(f"{east} {north}\n" for east, north in zip(x.flat, y.flat, strict=True))
    printed = np.loadtxt(subprocess.check_output(command, input=lines, text=True).splitlines()).reshape(5, 7, 9)
    np.testing.assert_allclose(grid.heights, printed[..., 0], atol=1e-5)
    np.testing.assert_array_equal(terrain.heights_at(x[0], y[:, :1], 0.5), printed[..., 0])
    np.testing.assert_array_equal(terrain.normals_at(x.T, y.T, 0.5), printed[..., 1:4].transpose(1, 0, 2))
    np.testing.assert_allclose(terrain.materials_at(x, y, 0.5), printed[..., 4:], atol=1e-6)
    assert terrain.heights_at(98.5, 1, 0.5) == printed[0, 0, 0]
    assert terrain.heights_at([], [], 1).shape == (0,)


def test_arrays_larger_than_a_pipe_keep_their_order():
    terrain = terrane.load({"schema_version": 1, "layers": [{"type": "noise"}]})
    grid = terrain.grid(width=700, height=500, pixel_size=1)
    np.testing.assert_allclose(terrain.heights_at(*grid.centres(), 1), grid.heights, atol=1e-5)
    assert grid.heights.std() > 0.1


@pytest.mark.parametrize("kind", ["craters", "boulders"])
def test_features_are_the_rows_of_their_list(site, tmp_path, kind):
    terrane.generate(site, tmp_path)
    listed = json.loads((tmp_path / f"{kind}.json").read_text())[kind]
    table = terrane.load(site).features(kind, (90, -7.5, 110, 7.5), 0.5)
    assert len(listed) > 3
    assert [dict(zip(table.dtype.names, row.tolist(), strict=True)) for row in table] == listed
    assert table["id"].dtype == np.int64


def test_rays_meet_a_sphere_where_geometry_says():
    moon = terrane.load({"schema_version": 1, "body": {"type": "sphere", "radius": 1000}})
    assert moon.bounds == (-180, -90, 180, 90)
    assert "+a=1000" in moon.crs
    hits = moon.raycast([10, 20, 1000], [[0, 0, -1], [0, 0, 1], [0, 0.5, -1]], spacing=1)
    np.testing.assert_allclose(hits.distances, [1000, np.nan, 600 * 5**0.5], atol=1e-3)
    np.testing.assert_allclose(hits.places[2], [10, 20 + np.degrees(np.arcsin(0.6)), 0], atol=1e-3)
    assert np.isnan(moon.raycast([0, 0, 1], to=[[1, 0, 1], [9, 0, 1]], spacing=0.1).distances).tolist() == [True, False]


def test_seeds_are_written_indexed_and_resumed(site, tmp_path):
    shares = []
    report = terrane.generate_seeds(site, range(2, 4), tmp_path, threads=1, on_progress=shares.append)
    assert ([each["seed"] for each in report["seeds"]], shares) == ([2, 3], [0.5, 1])
    listed = json.loads((tmp_path / "seed_3/craters.json").read_text())["craters"]
    found = terrane.load(site, seed=3).features("craters", (90, -7.5, 110, 7.5), 0.5)
    assert found["id"].tolist() == [crater["id"] for crater in listed]
    assert terrane.generate_seeds(site, range(2, 5), tmp_path, threads=1)["resumed_seeds"] == 2


def test_a_world_is_baked_drawn_and_exported(tmp_path):
    world = os.path.join(os.path.dirname(__file__), "../../test/pinned/world-v1/Planet.json")
    folder = terrane.bake(world, tmp_path / "bake", draft=True)["folder"]
    with pytest.warns(terrane.TerraneWarning, match="draft"):
        assert np.nanmax(terrane.load(folder).grid().heights) > 0
    hills = {"schema_version": 1, "body": {"type": "sphere", "radius": 1000}, "layers": [{"type": "noise"}]}
    assert terrane.render(hills, tmp_path / "a.png", size=32, sun_elevation=80)["width"] == 32
    report = terrane.export(hills, "unity", tmp_path / "unity", centre=(5, 5), extent=(32, 32), spacing=1)
    assert report["grid"]["width"] == 33


def test_frames_agree_with_rays_and_with_the_rocks_that_are_listed(site, tmp_path):
    terrain = terrane.load(site)
    np.savetxt(tmp_path / "track.csv", [[0, 0, 3], [1, 0, 3]], delimiter=",", header="x,y,height")
    view = {"width": 48, "height": 32, "look_at": np.array([0, 2, 0]), "above_ground": True, "fov_degrees": 40}
    camera = terrain.camera(trajectory=tmp_path / "track.csv", **view)
    _, frame = camera
    assert (frame.image.shape, frame.normals.shape, frame.pose["position"][0]) == ((32, 48), (32, 48, 3), 1)

    rows, columns = np.indices(camera.shape)
    ways = np.dstack([columns, rows, np.ones(camera.shape)]) @ np.linalg.inv(camera.camera_matrix).T
    hits = terrain.raycast(frame.pose["position"], ways @ np.transpose(frame.pose["rotation"]), spacing=0.05)
    is_rock = frame.classes == camera.classes.index("boulder")
    assert np.median(np.abs(hits.distances / np.linalg.norm(ways, axis=2) - frame.depth)[~is_rock]) < 0.02
    listed = terrain.features("boulders", (-5, -5, 5, 10), 0.01)["id"]
    assert is_rock.any()
    assert np.isin(frame.boulders[is_rock], listed).all()
    with pytest.raises(terrane.TerraneError, match="index: must be a whole number at least 0 and at most 1"):
        camera.frame(2)
