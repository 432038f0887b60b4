# Imports this folder into the open 3D scene, for Godot 4 with Terrain3D 1.0 or later.
# Put the folder in the project, open this file in the script editor, and choose File > Run.
@tool
extends EditorScript

const PLANTS_SEEN_M := 1000.0

var folder: String = get_script().resource_path.get_base_dir()


func _run() -> void:
	var described: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("export.json")))
	var data_folder := folder.path_join("data")
	if EditorInterface.get_edited_scene_root() == null or DirAccess.dir_exists_absolute(data_folder):
		push_error("Open a 3D scene first. To import again, delete %s." % data_folder)
		return
	DirAccess.make_dir_absolute(data_folder)
	var terrain := Terrain3D.new()
	terrain.name = "Terrain3D"
	terrain.data_directory = data_folder
	_add(terrain)
	terrain.material.world_background = Terrain3DMaterial.NONE
	terrain.material.show_checkered = false
	terrain.material.show_colormap = true
	_import_ground(terrain, described.importer)
	for id in described.plants.size():
		_add_plants(terrain, id, described.plants[id])
	terrain.data.save_directory(data_folder)
	for file in described.scenes:
		_add(load(folder.path_join(file)).instantiate())
	EditorInterface.mark_scene_as_unsaved()


func _add(node: Node) -> void:
	EditorInterface.get_edited_scene_root().add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()


# The spacing is set last. While it is 1 positions are whole numbers, so none is rounded into the wrong region.
func _import_ground(terrain: Terrain3D, importer: Dictionary) -> void:
	terrain.region_size = int(importer.region_size)
	for tile in importer.tiles:
		var images: Array[Image] = []
		for file in [tile.height, tile.control, tile.color]:
			images.append(Terrain3DUtil.load_image(folder.path_join(file), ResourceLoader.CACHE_MODE_IGNORE))
		terrain.data.import_images(images, Vector3(tile.first_vertex[0], 0.0, tile.first_vertex[1]), 0.0, 1.0)
	terrain.vertex_spacing = importer.vertex_spacing


func _add_plants(terrain: Terrain3D, id: int, species: Dictionary) -> void:
	var asset := Terrain3DMeshAsset.new()
	asset.name = species.name
	asset.scene_file = load(folder.path_join(species.model))
	asset.lod0_range = PLANTS_SEEN_M
	terrain.assets.set_mesh_asset(id, asset)
	var transforms: Array[Transform3D] = []
	var file := FileAccess.open(folder.path_join(species.file), FileAccess.READ)
	file.get_line()
	while file.get_position() < file.get_length():
		# East, north, up, yaw in degrees, and scale.
		var row := file.get_line().split_floats(",")
		var turned := Basis(Vector3.UP, deg_to_rad(row[3])).scaled(Vector3.ONE * row[4])
		transforms.append(Transform3D(turned, Vector3(row[0], row[2], -row[1])))
	terrain.instancer.add_transforms(id, transforms)
