/** How much of each kind of detail a place gets: by its class's settings, blended across class edges, and its slope. */

import { Cache } from '../../core/cache.ts';
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { unitNoise } from '../../processes/cylinder-noise.ts';
import { ClassShares } from '../../terrain/class-shares.ts';
import { type Ground, placesOf } from '../../terrain/ground.ts';
import { steepness } from '../../terrain/neighbourhood.ts';
import { Samples } from '../../terrain/samples.ts';
import type { DetailSettings, Texture } from './settings.ts';
import type { BakeSource } from './source.ts';
import { SparseMap } from './sparse.ts';

/** In cells of the bake: the blur of a class's edge, and the lattice that all this is worked out on. */
const [BLUR_CELLS, PITCH_CELLS] = [6, 2];
const BLUR_REACH_CELLS = 32;
const RIVER_GAP_CELLS = 6;
/** Ground is flat below the first gradient, and steep above the second. */
const [FLAT_GRADIENT, STEEP_GRADIENT] = [0.03, 0.35];
/** Ledges crop out in patches of this size, and lie under scree between them. */
const OUTCROP_WAVELENGTH_M = 190;
/** The `droplets_per_cell` that gives gullies as deep as the ground calls for. */
const USUAL_DROPLETS = 0.175;
/** Between these amplitudes, the relief of flat ground turns into dunes. */
const [NO_DUNES_M, ALL_DUNES_M] = [2, 8];

export interface Textures {
  readonly amplitudesM: SparseMap;
  /** What the depth of gullies is multiplied by, less 1. */
  readonly gullies: SparseMap;
  readonly ledges: SparseMap;
  /** As a share of `tallestDunesM`. */
  readonly dunes: SparseMap;
  readonly tallestDunesM: number;
}

/** `bake` is the ground of the bake alone. */
export function texturesOf({ sheet, meta, classes }: BakeSource, bake: Ground, settings: DetailSettings): Textures {
  const { cellM } = sheet.grid;
  const pitchM = PITCH_CELLS * cellM;
  const [width, height] = [sheet.grid.width, sheet.grid.height].map((cells) => Math.ceil(cells / PITCH_CELLS));
  const grid = { width, height, cellM: (sheet.grid.height * cellM) / height };
  const shares = new ClassShares(bake, BLUR_CELLS * cellM);
  const own = settings.classes.flatMap(({ texture, isSea }, index) =>
    texture && !isSea && bake.base?.classes ? { index, texture, shareOf: shares.of([bake.base.classes[index]]) } : [],
  );
  const all = [settings, ...own].map(({ texture }) => texture);
  const gradients = steepness(bake, pitchM);
  const outcrops = unitNoise(meta.seed, 'ledges', Math.max(OUTCROP_WAVELENGTH_M, 3 * pitchM), 2);

  const nearby = new Cache<string, typeof own>();
  /** The classes with settings of their own that are felt on a tile. */
  const ownOver = (tile: Tile) =>
    nearby.remember(JSON.stringify(tile), () => {
      const [column, row] = [(tile.column * sheet.grid.width) / width, (tile.row * sheet.grid.height) / height].map(
        Math.floor,
      );
      const cells = { column, row, width: PITCH_CELLS * tile.width, height: PITCH_CELLS * tile.height };
      const around = own.length > 0 ? classes(grownBy(cells, BLUR_REACH_CELLS)) : undefined;
      return own.filter(({ index }) => around?.includes(index));
    });

  const control = (
    isNone: (texture: Texture) => boolean,
    amountOf: (texture: Texture, gradient: number, outcrop: number) => number,
    keepsFromRivers = false,
  ) =>
    new SparseMap(sheet, grid, (tile) =>
      bake.scratch.scoped(() => {
        const felt = all.every(isNone) ? [] : ownOver(tile);
        if ([settings, ...felt].every(({ texture }) => isNone(texture))) return undefined;
        const nodes = new Samples(sheet.body, placesOf(sheet.fitted(grid), tile), pitchM);
        const [slopes, patches] = [0, 1].map(() => nodes.scratch.array(Float64Array, nodes.count).fill(0));
        gradients.read(nodes, slopes);
        outcrops.addAtPoints(nodes.scratch, sheet.inSpace(nodes.coordinates), patches);
        const usual = slopes.map((slope, i) => amountOf(settings.texture, slope, patches[i]));
        const values = usual.slice();
        for (const { texture, shareOf } of felt) {
          const share = shareOf(nodes);
          for (let i = 0; i < values.length; i++)
            if (share[i] > 0) values[i] += share[i] * (amountOf(texture, slopes[i], patches[i]) - usual[i]);
        }
        const riversM = nodes.scratch.array(Float32Array, nodes.count).fill(Infinity);
        if (keepsFromRivers) bake.field('river_distance')?.(nodes, riversM);
        return values.map((value, i) => value * smoothstep((riversM[i] / cellM - 1) / RIVER_GAP_CELLS));
      }),
    );

  const steep = (gradient: number) => smoothstep((gradient - FLAT_GRADIENT) / (STEEP_GRADIENT - FLAT_GRADIENT));
  const dunesM = ({ flatAmplitudeM }: Texture) =>
    flatAmplitudeM * smoothstep((flatAmplitudeM - NO_DUNES_M) / (ALL_DUNES_M - NO_DUNES_M));
  const tallestDunesM = Math.max(...all.map(dunesM));
  const amplitudeM = (texture: Texture, gradient: number) =>
    lerp(texture.flatAmplitudeM - 0.7 * dunesM(texture), texture.steepAmplitudeM, steep(gradient));
  // The harder the beds, the gentler the slopes that they stand out on.
  const ledges = ({ strataContrast: contrast }: Texture, gradient: number, outcrop: number) =>
    contrast ** 2 *
    smoothstep(0.5 * contrast + 0.35 * outcrop) *
    smoothstep((gradient - lerp(0.9, 0.05, contrast)) / 0.2);
  // Ridges sag and end where ledges would crop out.
  const dunes = (texture: Texture, gradient: number, outcrop: number) =>
    (dunesM(texture) / tallestDunesM) * smoothstep(1 - 2.5 * steep(gradient)) * smoothstep(0.7 - 0.18 * outcrop);
  return {
    amplitudesM: control((texture) => texture.flatAmplitudeM + texture.steepAmplitudeM === 0, amplitudeM),
    // Water cuts by the root of its flow.
    gullies: control(
      ({ dropletsPerCell }) => dropletsPerCell === USUAL_DROPLETS,
      ({ dropletsPerCell }) => Math.sqrt(dropletsPerCell / USUAL_DROPLETS) - 1,
    ),
    ledges: control(({ strataContrast }) => strataContrast === 0, ledges),
    dunes: control((texture) => dunesM(texture) === 0, dunes, true),
    tallestDunesM,
  };
}
