"""Opens this export as a new scene: blender --python open_in_blender.py [-- --save FILE]. For Blender 3.4 and later."""

import json
import math
import sys
from pathlib import Path

import bpy
import numpy

FOLDER = Path(__file__).resolve().parent
EXPORT = json.loads((FOLDER / "export.json").read_text(encoding="utf-8"))
EYE_HEIGHT_M = 1.7
SEARCH_M = 100
SKY = (0.42, 0.58, 0.85, 1)
# Ground with these has air over it.
LIVING = {"grass", "forest"}


def imported(name):
    """The meshes of a glTF file, added to the scene."""
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(FOLDER / name))
    return [thing for thing in set(bpy.data.objects) - before if thing.type == "MESH"]


def add_grain(material, spacing_m):
    """Mottles and bumps a material at scales below its texture's."""
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    noise = nodes.new("ShaderNodeTexNoise")
    link(nodes.new("ShaderNodeNewGeometry").outputs["Position"], noise.inputs["Vector"])
    for name, value in {"Scale": 0.7 / spacing_m, "Detail": 9, "Roughness": 0.75}.items():
        noise.inputs[name].default_value = value
    bump = nodes.new("ShaderNodeBump")
    bump.inputs["Distance"].default_value = 0.12 * spacing_m
    link(noise.outputs[0], bump.inputs["Height"])
    link(bump.outputs[0], shader.inputs["Normal"])
    colour = shader.inputs["Base Color"]
    scale = nodes.new("ShaderNodeVectorMath")
    scale.operation = "SCALE"
    scale.inputs[0].default_value = colour.default_value[:3]
    if colour.links:
        link(colour.links[0].from_socket, scale.inputs[0])
    spread = nodes.new("ShaderNodeMapRange")
    spread.inputs["To Min"].default_value, spread.inputs["To Max"].default_value = 0.4, 1.6
    link(noise.outputs[0], spread.inputs["Value"])
    link(spread.outputs[0], scale.inputs["Scale"])
    link(scale.outputs[0], colour)
    shader.inputs.get("Specular IOR Level", shader.inputs.get("Specular")).default_value = 0


def instancer(model):
    """Geometry nodes that put a model on each vertex, by its turn and scale."""
    tree = bpy.data.node_groups.new(model.name, "GeometryNodeTree")
    if hasattr(tree, "interface"):
        for way in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    nodes, link = tree.nodes, tree.links.new
    place, source = nodes.new("GeometryNodeInstanceOnPoints"), nodes.new("GeometryNodeObjectInfo")
    source.inputs["Object"].default_value = model
    link(nodes.new("NodeGroupInput").outputs[0], place.inputs["Points"])
    link(source.outputs["Geometry"], place.inputs["Instance"])
    for name, socket in {"turn": "Rotation", "size": "Scale"}.items():
        attribute = nodes.new("GeometryNodeInputNamedAttribute")
        attribute.data_type = "FLOAT_VECTOR"
        attribute.inputs["Name"].default_value = name
        link(attribute.outputs[0], place.inputs[socket])
    link(place.outputs[0], nodes.new("NodeGroupOutput").inputs[0])
    return tree


def add_plants(species):
    (model,) = imported(species["model"])
    model.hide_render = model.hide_viewport = True
    rows = numpy.loadtxt(FOLDER / species["file"], delimiter=",", skiprows=1, ndmin=2)
    points = bpy.data.meshes.new(species["name"])
    points.vertices.add(len(rows))
    points.vertices.foreach_set("co", rows[:, :3].ravel())
    turns, sizes = numpy.outer(numpy.radians(rows[:, 3]), (0, 0, 1)), numpy.outer(rows[:, 4], (1, 1, 1))
    for name, values in {"turn": turns, "size": sizes}.items():
        points.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values.ravel())
    add(f"{species['name']} plants", points).modifiers.new("Plants", "NODES").node_group = instancer(model)
    return rows[:, :2]


def clearing(plants):
    """The place on the ground near the origin that is farthest from any plant."""
    grid = EXPORT["grid"]
    steps = numpy.linspace(-1, 1, 21) * min(SEARCH_M, -grid["first_east_m"] / 2, grid["first_north_m"] / 2)
    near = numpy.vstack([numpy.empty((0, 2)), *(rows[abs(rows).max(1) < 2 * SEARCH_M] for rows in plants)])
    places = [(x, y) for x in steps for y in steps] if len(near) else [(0, 0)]
    x, y = max(places, key=lambda place: numpy.hypot(*(near - place).T).min(initial=SEARCH_M))
    top = EXPORT["heights"]["highest_m"] - EXPORT["origin"]["height_m"] + 1
    return x, y, bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (x, y, top), (0, 0, -1))[1].z


def add(name, data):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_light():
    has_air = any(layer["name"] in LIVING for layer in EXPORT["layers"])
    azimuth, elevation = (math.radians(EXPORT["sun"][f"{name}_degrees"]) for name in ("azimuth", "elevation"))
    sun = add("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.rotation_euler = (math.pi / 2 - elevation, 0, math.pi - azimuth)
    sun.data.energy = 4 if has_air else 8
    world = bpy.context.scene.world = bpy.data.worlds.new("Sky")
    world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = SKY if has_air else (0, 0, 0, 1)
    world.node_tree.nodes["Background"].inputs["Strength"].default_value = 0.7


def main():
    # Blender 3.4's importer uses a name that later NumPy has dropped.
    numpy.__dict__.setdefault("bool", bool)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, spacing_m = bpy.context.scene, EXPORT["grid"]["spacing_m"]
    for name in (EXPORT["importer"]["file"], *EXPORT["scenes"]):
        materials = {slot.material for thing in imported(name) for slot in thing.material_slots}
        for material in materials if name != "water.glb" else ():
            add_grain(material, spacing_m)
    x, y, z = clearing([add_plants(species) for species in EXPORT["plants"]])
    add_light()
    scene.gravity = (0, 0, -EXPORT["gravity_m_s2"])
    scene.view_settings.view_transform = "Standard"
    camera = scene.camera = add("Walker", bpy.data.cameras.new("Walker"))
    camera.location = (x, y, z + EYE_HEIGHT_M)
    camera.rotation_euler = (math.pi / 2, 0, 0)
    camera.data.lens, camera.data.clip_end = 28, 1e6
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                area.spaces[0].clip_end = 1e6
                area.spaces[0].region_3d.view_perspective = "CAMERA"
                area.spaces[0].shading.type = "MATERIAL"
    if sys.argv[-2:-1] == ["--save"]:
        bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1], compress=True)


main()
