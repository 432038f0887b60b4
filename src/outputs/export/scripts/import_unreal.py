"""Finishes the import of this folder into Unreal 5.1 or later.

First import the heightmap in Landscape mode, leaving every number as it is offered: no script can make a landscape.
Then choose Tools > Execute Python Script, and this file. It scales and places the landscape, and adds all the rest.
"""

import csv
import json
import re
from itertools import islice
from pathlib import Path

import unreal

FOLDER = Path(__file__).parent
EXPORT = json.loads((FOLDER / "export.json").read_text(encoding="utf-8"))
CONTENT = "/Game/Terrane/" + re.sub(r"\W", "_", FOLDER.name)
CM_PER_M = 100
PLANTS_AT_ONCE = 100_000


def place_landscape():
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    for found in (actors.get_selected_level_actors(), actors.get_all_level_actors()):
        landscapes = [actor for actor in found if isinstance(actor, unreal.Landscape)]
        if len(landscapes) == 1:
            root = landscapes[0].root_component
            # Set as properties, so that the editor moves the landscape's streaming proxies too.
            root.set_editor_property("relative_scale3d", unreal.Vector(*EXPORT["importer"]["scale"]))
            root.set_editor_property("relative_location", unreal.Vector(*EXPORT["importer"]["location"]))
            return
    raise RuntimeError("Import the heightmap as IMPORT.txt says, select that landscape, and run this again.")


def import_asset(file, folder, kind):
    task = unreal.AssetImportTask()
    task.filename = str(FOLDER / file)
    task.destination_path = f"{CONTENT}/{folder}"
    task.automated = True
    task.replace_existing = True
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    return next(asset for asset in task.get_objects() if isinstance(asset, kind))


def import_maps():
    for entry in EXPORT["maps"]:
        for file in entry["files"]:
            texture = import_asset(file, "Maps", unreal.Texture2D)
            texture.set_editor_property("srgb", entry["name"] == "colour")
            # Green is north in the file, and Unreal's +Y is south.
            texture.set_editor_property("flip_green_channel", entry["name"] == "normal")


def import_scenes():
    manager = unreal.InterchangeManager.get_interchange_manager_scripted()
    parameters = unreal.ImportAssetParameters()
    parameters.is_automated = True
    for file in EXPORT["scenes"]:
        manager.import_scene(f"{CONTENT}/Models", manager.create_source_data(str(FOLDER / file)), parameters)


def transform_of(east, north, up, yaw_degrees, scale):
    return unreal.Transform(
        location=unreal.Vector(CM_PER_M * east, -CM_PER_M * north, CM_PER_M * up),
        rotation=unreal.Rotator(roll=0, pitch=0, yaw=-yaw_degrees),
        scale=unreal.Vector(scale, scale, scale),
    )


def foliage_type_of(species):
    """One that is there already keeps its mesh, which may be the user's own by now."""
    name, folder = f"FT_{species['name']}", f"{CONTENT}/Plants"
    if unreal.EditorAssetLibrary.does_asset_exist(f"{folder}/{name}"):
        return unreal.load_asset(f"{folder}/{name}")
    foliage_type = unreal.AssetToolsHelpers.get_asset_tools().create_asset(
        name, folder, unreal.FoliageType_InstancedStaticMesh, unreal.FoliageType_InstancedStaticMeshFactory()
    )
    foliage_type.set_editor_property("mesh", import_asset(species["model"], "Plants", unreal.StaticMesh))
    return foliage_type


def add_plants():
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    for species in EXPORT["plants"]:
        foliage_type = foliage_type_of(species)
        unreal.InstancedFoliageActor.remove_all_instances(world, foliage_type)
        with open(FOLDER / species["file"], newline="", encoding="utf-8") as file:
            rows = islice(csv.reader(file), 1, None)
            while transforms := [transform_of(*map(float, row)) for row in islice(rows, PLANTS_AT_ONCE)]:
                unreal.InstancedFoliageActor.add_instances(world, foliage_type, transforms)


# World Composition places its own tiles.
if not EXPORT["importer"]["shared_edges"]:
    place_landscape()
import_maps()
import_scenes()
add_plants()
unreal.EditorAssetLibrary.save_directory(CONTENT)
