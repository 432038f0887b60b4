"""The tutorial's own commands and code, at a small size."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
DEM = ROOT.parent / "shared/data/dem/moon_south_pole_lola_5m.tif"
SMALLER = {
    "10, 1024": "2, 64",
    "WORLDS = 50": "WORLDS = 2",
    '200, "height": 200': '8, "height": 8',
    "size=512": "size=16",
}


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.skipif(not DEM.exists() and not os.environ.get("CI"), reason="needs the LOLA DEM in ../shared")
@pytest.mark.filterwarnings("ignore:.*no mountain beyond it")
def test_a_dem_becomes_a_lit_and_labelled_data_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEM, "dem.tif")
    page = "tutorials/rover-data-set.md"
    for line in blocks_of(page, "sh")[0].splitlines():
        subprocess.run(["node", os.environ["TERRANE"], *line.split()[1:]], check=True)
        Path("site.json").write_text(Path("site.json").read_text().replace("1024", "64"))
    code = "".join(blocks_of(page, "python"))
    for large, small in SMALLER.items():
        assert large in code
        code = code.replace(large, small)
    names = {}
    exec(code, names)

    frame = names["frame"]
    assert 6 < frame.pose["sun"]["elevation_degrees"] < 7
    assert np.isnan(frame.depth[0]).all()
    assert 2 < frame.depth[-1].mean() < 2.5
    is_ground = ~np.isnan(frame.depth)
    assert 0.2 < (frame.image[is_ground] > 40).mean() < 0.98
    poses = json.loads(Path("data/seed_0/frames/poses.json").read_text())
    assert poses["frames"][1]["position"] == frame.pose["position"]
    labelled = [
        {each["feature"]["id"] for each in json.loads(path.read_text())["annotations"]}
        for path in sorted(Path("data").glob("seed_*/frames/annotations.json"))
    ]
    assert labelled[0] & set(frame.craters.flat)
    assert labelled[1]
    assert not labelled[0] & labelled[1]


def test_the_first_example_of_the_manual_runs():
    names = {}
    exec(blocks_of("python.md", "python")[0], names)
    assert (names["grid"].heights.shape, names["slopes"].shape) == ((512, 512), (3,))
