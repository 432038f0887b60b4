"""Lets balls slide down rods onto a gazebo export, and prints where they stop. Takes its folder, and points as JSON."""

import json
import sys
from pathlib import Path

import gz.math8  # noqa: F401  Poses cannot be returned without it.
from gz.sim9 import Link, Model, TestFixture, World, world_entity

RADIUS_M, STEPS = 0.01, 1500
folder, points = Path(sys.argv[1]), json.loads(sys.argv[2])
shape = f'<collision name="shape"><geometry><sphere><radius>{RADIUS_M}</radius></sphere></geometry></collision>'
rod = (
    '<joint name="rod" type="prismatic"><parent>world</parent><child>ball</child><axis><xyz>0 0 1</xyz></axis></joint>'
)
balls = [
    f'<model name="ball{index}"><pose>{x} {y} {z + 0.3} 0 0 0</pose><link name="ball">{shape}</link>{rod}</model>'
    for index, (x, y, z) in enumerate(points)
]
world = folder / "with_balls.sdf"
world.write_text((folder / "world.sdf").read_text().replace("</world>", f"{''.join(balls)}</world>"))
heights = []


def read_balls(info, state):
    for index in range(len(points) if info.iterations == STEPS else 0):
        model = Model(World(world_entity(state)).model_by_name(state, f"ball{index}"))
        heights.append(Link(model.link_by_name(state, "ball")).world_pose(state).pos().z() - RADIUS_M)


fixture = TestFixture(str(world))
fixture.on_post_update(read_balls)
fixture.finalize()
fixture.server().run(True, STEPS, False)
print("found", json.dumps({"heights": heights}))
