"""Opens a blender export, by its own script if it has no .blend, and prints what rays from above strike."""

import json
import os
import runpy
import sys

import bpy

folder, points = sys.argv[-2], json.loads(sys.argv[-1])
if os.path.exists(f"{folder}/terrain.blend"):
    # From elsewhere, so that it must hold all that it needs.
    os.rename(folder, f"{folder}-moved")
    bpy.ops.wm.open_mainfile(filepath=f"{folder}-moved/terrain.blend")
else:
    runpy.run_path(f"{folder}/open_in_blender.py")
scene, graph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
found = {
    "heights": [scene.ray_cast(graph, (x, y, z + 50), (0, 0, -1))[1].z for x, y, z in points],
    "instances": [list(each.matrix_world.translation) for each in graph.object_instances if each.is_instance],
    "textures": [list(image.size) for image in bpy.data.images],
}
print("found", json.dumps(found))
