import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import terrane
from terrane import _process

HILLS = {"schema_version": 1, "layers": [{"type": "noise"}]}


def test_an_error_has_its_code_and_place_and_the_process_goes_on(tmp_path):
    terrain = terrane.load(HILLS)
    pid = _process._process.child.pid
    (tmp_path / "a.json").write_text('{"schema_version": 1,\n"layers": [{"type": "nois"}]}')
    with pytest.raises(terrane.TerraneError, match='did you mean "noise"') as caught:
        terrane.load(tmp_path / "a.json")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.line, error.path) == ("invalid_value", 2, ("layers", 0, "type"))
    for code, mistake in [
        ("file_not_found", lambda: terrane.load({**HILLS, "base": {"type": "raster", "path": "none.tif"}})),
        ("invalid_value", lambda: terrane.load(HILLS, set={"layers[0].stack": [{"amplitude": np.nan}]})),
        ("invalid_value", lambda: terrain.heights_at([1, np.nan], 0, 1)),
        ("invalid_value", lambda: terrain.heights_at([1, 2], [1, 2, 3], 1)),
        ("invalid_value", lambda: terrain.features("crater", (0, 0, 1, 1), 1)),
        ("invalid_value", lambda: terrain.raycast([0, 0], [0, 1], spacing=1)),
    ]:
        with pytest.raises(terrane.TerraneError) as caught:
            mistake()
        assert caught.value.code == code
    assert _process._process.child.pid == pid


def test_a_terrain_outlives_a_kill_a_change_to_its_config_and_many_others():
    config = {**HILLS, "seed": 1}
    terrain = terrane.load(config)
    height = terrain.heights_at(3, 4, 1)
    config["seed"] = 2
    others = {float(terrane.load(HILLS, seed=seed).heights_at(3, 4, 1)) for seed in range(20)}
    assert (len(others), terrain.heights_at(3, 4, 1)) == (20, height)
    _process._process.child.kill()
    _process._process.child.wait()
    assert terrain.heights_at(3, 4, 1) == height


def test_an_interrupt_stops_the_job_and_leaves_no_files(tmp_path):
    def interrupt(_share):
        raise KeyboardInterrupt

    outputs = [{"type": "heightmap", "path": "a.tif", "region": {"width": 30_000, "height": 30_000}}]
    with pytest.raises(KeyboardInterrupt):
        terrane.generate({**HILLS, "outputs": outputs}, tmp_path, threads=1, on_progress=interrupt)
    # A slow machine may already have kept parts to resume from.
    assert {path.name for path in tmp_path.iterdir()} <= {"a.tif.parts"}
    assert terrane.load(HILLS).grid(width=2, height=3).heights.shape == (3, 2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_each_get_their_own_answers():
    terrain = terrane.load(HILLS)
    questions = [(np.arange(5000.0), y, 1) for y in range(8)]
    expected = [terrain.heights_at(*question) for question in questions]
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal(list(threads.map(lambda each: terrain.heights_at(*each), questions)), expected)
    with multiprocessing.get_context("fork").Pool(2) as forks:
        np.testing.assert_array_equal(forks.starmap(terrain.heights_at, questions), expected)
    np.testing.assert_array_equal(terrain.heights_at(*questions[0]), expected[0])


def test_a_missing_terrane_is_named(monkeypatch):
    terrane.close()
    monkeypatch.setenv("TERRANE", "no-such-program")
    with pytest.raises(terrane.TerraneError, match="no-such-program") as caught:
        terrane.load(HILLS)
    assert caught.value.code == "unavailable"
