"""Opens a blender export by its own script, and prints what rays from above strike."""

import json
import runpy
import sys

import bpy

folder, points = sys.argv[-2], json.loads(sys.argv[-1])
runpy.run_path(f"{folder}/open_in_blender.py")
scene, graph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
found = {
    "heights": [scene.ray_cast(graph, (x, y, z + 50), (0, 0, -1))[1].z for x, y, z in points],
    "instances": [list(each.matrix_world.translation) for each in graph.object_instances if each.is_instance],
    "textures": [list(image.size) for image in bpy.data.images],
}
print("found", json.dumps(found))
