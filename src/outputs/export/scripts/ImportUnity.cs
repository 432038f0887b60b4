// Imports this folder into the open scene, for Unity 2021.3 or later.
// Put the folder under Assets, select its export.json, and choose Assets > Import Terrane Export.
#if UNITY_EDITOR
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

// Each export's copy has a namespace of its own, so that one project can hold several.
namespace Terrane.EXPORT_ID
{
    [Serializable] public class Tile { public string heightmap; public string[] splatmaps; public float[] position; }
    [Serializable] public class Importer { public int resolution; public float[] size; public Tile[] tiles; }
    [Serializable] public class Layer { public string name; public int[] rgb; }
    [Serializable] public class Species { public string name, file, model; }
    [Serializable] public class Export { public Importer importer; public Layer[] layers; public Species[] plants; public string[] scenes; }

    public class Import
    {
        string folder, made;
        Export export;

        [MenuItem("Assets/Import Terrane Export", true)]
        static bool IsExportSelected() => AssetDatabase.GetAssetPath(Selection.activeObject).EndsWith("/export.json");

        [MenuItem("Assets/Import Terrane Export")]
        static void Run()
        {
            string path = AssetDatabase.GetAssetPath(Selection.activeObject);
            string folder = path.Substring(0, path.LastIndexOf('/'));
            new Import
            {
                folder = folder,
                // A new folder each time, so that nothing that was edited is replaced.
                made = AssetDatabase.GUIDToAssetPath(AssetDatabase.CreateFolder(folder, "Terrain")),
                export = JsonUtility.FromJson<Export>(File.ReadAllText(path)),
            }.AddAll();
        }

        static Vector3 VectorOf(float[] parts) => new Vector3(parts[0], parts[1], parts[2]);

        void AddAll()
        {
            Transform root = new GameObject(Path.GetFileName(folder)).transform;
            TerrainLayer[] layers = export.layers.Select(LayerOf).ToArray();
            TreePrototype[] prototypes = export.plants.Select(PrototypeOf).ToArray();
            ILookup<Tile, TreeInstance> trees = TreesByTile();
            foreach (Tile tile in export.importer.tiles)
            {
                var data = new TerrainData { heightmapResolution = export.importer.resolution };
                data.size = VectorOf(export.importer.size);
                // First, or the splat maps would not be saved with it.
                AssetDatabase.CreateAsset(data, $"{made}/{Path.GetFileNameWithoutExtension(tile.heightmap)}.asset");
                data.SetHeights(0, 0, HeightsOf(tile));
                data.alphamapResolution = export.importer.resolution - 1;
                data.terrainLayers = layers;
                data.SetAlphamaps(0, 0, WeightsOf(tile));
                data.treePrototypes = prototypes;
                data.SetTreeInstances(trees[tile].ToArray(), true);
                GameObject terrain = Terrain.CreateTerrainGameObject(data);
                terrain.GetComponent<Terrain>().allowAutoConnect = true;
                terrain.transform.SetParent(root);
                terrain.transform.position = VectorOf(tile.position);
            }
            foreach (string file in export.scenes)
            {
                var scene = AssetDatabase.LoadAssetAtPath<GameObject>($"{folder}/{file}");
                // glTF importers mirror X, and a half turn makes that a mirror of Z.
                if (scene) UnityEngine.Object.Instantiate(scene, Vector3.zero, Quaternion.Euler(0, 180, 0), root);
                else Debug.LogWarning($"{file} is left out: install the glTFast package to read it.");
            }
            Undo.RegisterCreatedObjectUndo(root.gameObject, "Import Terrane Export");
            AssetDatabase.SaveAssets();
        }

        float[,] HeightsOf(Tile tile)
        {
            int side = export.importer.resolution;
            byte[] bytes = File.ReadAllBytes($"{folder}/{tile.heightmap}");
            var heights = new float[side, side];
            for (int at = 0; at < side * side; at++) heights[at / side, at % side] = BitConverter.ToUInt16(bytes, 2 * at) / 65536f;
            return heights;
        }

        float[,,] WeightsOf(Tile tile)
        {
            int side = export.importer.resolution - 1, count = export.layers.Length;
            var weights = new float[side, side, count];
            for (int first = 0; first < count; first += 4)
            {
                // Read from the file, since the imported texture is compressed. Its pixels start in the south.
                var splat = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
                splat.LoadImage(File.ReadAllBytes($"{folder}/{tile.splatmaps[first / 4]}"));
                Color32[] pixels = splat.GetPixels32();
                for (int layer = first; layer < Math.Min(count, first + 4); layer++)
                    for (int at = 0; at < pixels.Length; at++) weights[at / side, at % side, layer] = pixels[at][layer - first] / 255f;
                UnityEngine.Object.DestroyImmediate(splat);
            }
            return weights;
        }

        TerrainLayer LayerOf(Layer layer)
        {
            // Terrain shaders read alpha as smoothness.
            var texture = new Texture2D(1, 1) { name = layer.name };
            texture.SetPixels32(new[] { new Color32((byte)layer.rgb[0], (byte)layer.rgb[1], (byte)layer.rgb[2], 0) });
            texture.Apply();
            AssetDatabase.CreateAsset(texture, $"{made}/{layer.name}.asset");
            var painted = new TerrainLayer { diffuseTexture = texture };
            AssetDatabase.CreateAsset(painted, $"{made}/{layer.name}.terrainlayer");
            return painted;
        }

        // A terrain turns its trees only if they have a LODGroup.
        TreePrototype PrototypeOf(Species species)
        {
            var tree = new GameObject(species.name);
            UnityEngine.Object.Instantiate(AssetDatabase.LoadAssetAtPath<GameObject>($"{folder}/{species.model}"), tree.transform);
            tree.AddComponent<LODGroup>().SetLODs(new[] { new LOD(0.005f, tree.GetComponentsInChildren<Renderer>()) });
            GameObject prefab = PrefabUtility.SaveAsPrefabAsset(tree, $"{made}/{species.name}.prefab");
            UnityEngine.Object.DestroyImmediate(tree);
            return new TreePrototype { prefab = prefab };
        }

        ILookup<Tile, TreeInstance> TreesByTile()
        {
            Tile[] tiles = export.importer.tiles;
            float side = export.importer.size[0], west = tiles.Min(tile => tile.position[0]), south = tiles.Min(tile => tile.position[2]);
            int across = tiles.Count(tile => tile.position[2] == south), down = tiles.Length / across;
            // Rows are east, north, up, yaw in degrees, and scale. Tiles are listed from the north-west.
            return export.plants.SelectMany((species, index) =>
                from line in File.ReadLines($"{folder}/{species.file}").Skip(1)
                let row = Array.ConvertAll(line.Split(','), text => float.Parse(text, CultureInfo.InvariantCulture))
                let x = Math.Min(across - 1, (int)((row[0] - west) / side))
                let z = Math.Min(down - 1, (int)((row[1] - south) / side))
                select new
                {
                    tile = tiles[(down - 1 - z) * across + x],
                    tree = new TreeInstance
                    {
                        prototypeIndex = index,
                        position = new Vector3((row[0] - west) / side - x, 0, (row[1] - south) / side - z),
                        rotation = (360 - row[3]) * Mathf.Deg2Rad,
                        widthScale = row[4],
                        heightScale = row[4],
                        color = Color.white,
                        lightmapColor = Color.white,
                    },
                }).ToLookup(each => each.tile, each => each.tree);
        }
    }
}
#endif
