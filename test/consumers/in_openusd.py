"""Prints the ground's vertices at some points of a usd export, and its colliders."""

import json
import sys

from pxr import Usd, UsdGeom, UsdPhysics

stage = Usd.Stage.Open(f"{sys.argv[1]}/terrain.usda")
grounds = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.GetName() == "Ground"]
vertices = {(x, y): z for ground in grounds for x, y, z in ground.GetPointsAttr().Get()}
parsed = UsdPhysics.LoadUsdPhysicsFromRange(stage, ["/Terrain"])
found = {
    "heights": [vertices[x, y] for x, y, _ in json.loads(sys.argv[2])],
    "other_colliders": len(parsed[UsdPhysics.ObjectType.MeshShape][0]) - len(grounds),
}
print("found", json.dumps(found))
