import os
from pathlib import Path

import pytest

os.environ["TERRANE"] = str(Path(__file__).parents[2] / "dist/terrane.js")


@pytest.fixture
def site():
    region = {"width": 40, "height": 30, "pixel_size": 0.5, "centre_x": 100}
    return {
        "schema_version": 1,
        "layers": [
            {"type": "noise"},
            {"type": "craters", "min_diameter": 2, "max_diameter": 10},
            {"type": "boulders", "sizes": {"type": "power_law"}},
        ],
        "outputs": [
            {"type": "crater_list", "path": "craters.json", "region": region},
            {"type": "boulder_list", "path": "boulders.json", "spacing": 0.5, "region": region},
        ],
    }
