"""Prints what rays from above strike in a mujoco export. Takes its folder, and points as JSON."""

import json
import sys

import mujoco
import numpy

model = mujoco.MjModel.from_xml_path(f"{sys.argv[1]}/world.xml")
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
down, struck = numpy.array([0.0, 0, -1]), numpy.zeros(1, numpy.int32)
heights = [
    z + 50 - mujoco.mj_ray(model, data, numpy.array([x, y, z + 50]), down, None, 1, -1, struck)
    for x, y, z in json.loads(sys.argv[2])
]
print("found", json.dumps({"heights": heights, "gravity": model.opt.gravity[2], "geoms": model.ngeom}))
