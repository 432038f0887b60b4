/** The plants of a tile, as copies of their stand-in models. */
import { lerp } from '../../core/math/curves.ts';
import { tripleAt } from '../../core/math/rotation.ts';
import { plantsWithin, SCALE, SPECIES, speciesIn, YAW } from '../../layers/scatter/field.ts';
import { plantModel } from '../../layers/scatter/models.ts';
import { linearOf } from '../../surface/light-levels.ts';
import { FRAME, Frame } from '../../terrain/bodies/body.ts';
import { MAP, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { type Layout, locate, sideOf, type TileKey, withinTile } from './layout.ts';
import { type TileRocks, windowAround } from './rocks.ts';

interface Site {
  readonly key: TileKey;
  readonly cells: number;
  readonly meshCells: number;
  readonly positions: Float32Array;
}

/** A plant is drawn once it is this many samples tall. Further off, the colour of the forest stands for it. */
const LEAST_SAMPLES = 8;

/** A shape for each material of each species. Plants stand on the tile's own mesh. */
export function plantsOn(ground: Ground, layout: Layout, { key, cells, meshCells, positions }: Site): TileRocks[] {
  const spacingM = sideOf(layout, key) / cells;
  const frame = new Frame();
  const onMesh = (across: number, down: number, axis: number) => {
    const [u, v] = [across * meshCells, down * meshCells];
    const [at, below] = [3 * (Math.floor(v) * (meshCells + 1) + Math.floor(u)) + axis, 3 * (meshCells + 1)];
    return lerp(
      lerp(positions[at], positions[at + 3], u % 1),
      lerp(positions[at + below], positions[at + below + 3], u % 1),
      v % 1,
    );
  };
  return ground.features.flatMap((source, layer) => {
    const shown =
      source.kind === 'plants' ? speciesIn(source).map(({ heightM }) => heightM >= LEAST_SAMPLES * spacingM) : [];
    if (!shown.includes(true)) return [];
    const { values, end, stride } = plantsWithin(source, ground.body, windowAround(ground, layout, key), spacingM);
    const matrices = shown.map((): number[] => []);
    for (let at = 0; at < end; at += stride) {
      const place = locate(layout, tripleAt(values.subarray(at + MAP), 0));
      const [across, down] = withinTile(key, place);
      if (
        !shown[values[at + SPECIES]] ||
        place.root !== key.root ||
        Math.min(across, down) < 0 ||
        Math.max(across, down) >= 1
      )
        continue;
      ground.body.setFrame(values[at + X], values[at + Y], frame);
      const [cos, sin] = [Math.cos, Math.sin].map((part) => values[at + SCALE] * part(values[at + YAW]));
      for (let axis = 0; axis < 3; axis++) {
        const [east, north, up] = [FRAME.east, FRAME.north, FRAME.up].map((part) => frame.values[part + axis]);
        matrices[values[at + SPECIES]].push(
          cos * east + sin * north,
          cos * north - sin * east,
          values[at + SCALE] * up,
          onMesh(across, down, axis),
        );
      }
    }
    return speciesIn(source).flatMap((species, index) => {
      if (matrices[index].length === 0) return [];
      const model = plantModel(species, [linearOf(species.rgb[0]), linearOf(species.rgb[1]), linearOf(species.rgb[2])]);
      return (model.look?.materials ?? []).map(({ colour }, material) => ({
        shape: `plants ${layer} ${index} ${material}`,
        positions: Float32Array.from(model.positions),
        triangles: model.triangles.filter((_, corner) => model.look?.materialOf[Math.floor(corner / 3)] === material),
        matrices: Float32Array.from(matrices[index]),
        nodes: new Uint32Array(matrices[index].length / 12),
        colour,
      }));
    });
  });
}
