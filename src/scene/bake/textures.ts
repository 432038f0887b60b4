/** How much of each kind of detail a place gets: by its class's settings, blended across class edges, and its slope. */
import { Cache } from '../../core/cache.ts';
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { unitNoise } from '../../processes/cylinder-noise.ts';
import { placesOf } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import type { DetailSettings, Texture } from './settings.ts';
import type { TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';
import { SparseMap } from './sparse.ts';

/** These maps have a node for so many cells of the bake, each way. A class's edge is blurred by so many nodes. */
const [PITCH_CELLS, BLUR_NODES] = [2, 3];
const MARGIN_NODES = 3 * BLUR_NODES;
/** Ground is flat below the first gradient, and steep above the second. */
const [FLAT_GRADIENT, STEEP_GRADIENT] = [0.03, 0.35];
/** Ledges crop out in patches of this size, and lie under scree between them. */
const OUTCROP_WAVELENGTH_M = 190;
/** The `droplets_per_cell` that gives gullies as deep as the ground calls for. */
const USUAL_DROPLETS = 0.175;
/** Between these amplitudes, the relief of flat ground turns into dunes. */
const [NO_DUNES_M, ALL_DUNES_M] = [2, 8];

const steepnessOf = (gradient: number) => smoothstep((gradient - FLAT_GRADIENT) / (STEEP_GRADIENT - FLAT_GRADIENT));

const dunesM = ({ flatAmplitudeM }: Texture) =>
  flatAmplitudeM * smoothstep((flatAmplitudeM - NO_DUNES_M) / (ALL_DUNES_M - NO_DUNES_M));

/** The relief of flat and of steep ground, less what dunes take. */
const AMPLITUDES_M = [
  (texture: Texture) => texture.flatAmplitudeM - 0.7 * dunesM(texture),
  (texture: Texture) => texture.steepAmplitudeM,
];

/** The harder the beds, the gentler the slopes that they stand out on. */
const ledgesOn = (contrast: number, gradient: number) =>
  contrast * contrast * smoothstep((gradient - lerp(0.9, 0.05, contrast)) / 0.2);

export class Textures {
  /** The height of the swells and hollows that `refine` gives the bake's own cells. */
  readonly reliefM: SparseMap;
  /** How far the land stands above the sea, or 0 along a river. */
  readonly roomM: SparseMap;
  /** What the depth of gullies is multiplied by, less 1. */
  readonly gullies: SparseMap;
  readonly ledges: SparseMap;
  /** As a share of `tallestDunesM`. */
  readonly dunes: SparseMap;
  readonly tallestDunesM: number;
  private readonly grid;
  private readonly grounds = new Cache<string, Record<'heightsM' | 'gradients', Float32Array>>(
    ({ heightsM }) => 2 * heightsM.byteLength,
  );
  private readonly felt = new Cache<string, { texture: Texture; shares: Float32Array }[]>((all) =>
    all.reduce((sum, { shares }) => sum + shares.byteLength, 0),
  );

  constructor(
    private readonly bake: BakeSource,
    readonly settings: DetailSettings,
  ) {
    const { sheet } = bake;
    const [width, height] = [sheet.grid.width, sheet.grid.height].map((cells) => Math.ceil(cells / PITCH_CELLS));
    this.grid = { width, height, cellM: (sheet.grid.height * sheet.grid.cellM) / height };
    const map = (read: (tile: Tile) => Float32Array | undefined, range?: [number, number]) =>
      new SparseMap(sheet, this.grid, read, range);
    this.tallestDunesM = Math.max(
      ...[settings, ...settings.classes].map(({ texture }) => (texture ? dunesM(texture) : 0)),
    );
    this.reliefM = map((tile) => this.reliefOver(tile), [0, Infinity]);
    this.roomM = map((tile) => this.roomOver(tile), [0, Infinity]);
    // Water cuts by the root of its flow.
    this.gullies = map(
      (tile) => this.blended(tile, ({ dropletsPerCell }) => Math.sqrt(dropletsPerCell / USUAL_DROPLETS) - 1),
      [-1, Infinity],
    );
    this.ledges = map((tile) => this.ledgesOver(tile));
    this.dunes = map((tile) => this.dunesOver(tile));
  }

  /** The cells of the bake under a tile of nodes. */
  private cellsUnder({ column, row, width, height }: Tile): Tile {
    const { grid } = this.bake.sheet;
    const corner = {
      column: Math.floor((column * grid.width) / this.grid.width),
      row: Math.floor((row * grid.height) / this.grid.height),
    };
    return { ...corner, width: PITCH_CELLS * width, height: PITCH_CELLS * height };
  }

  /** The classes with settings of their own that are felt on a tile, and their shares of the land around each node. */
  private classesOver(tile: Tile) {
    const { classes } = this.settings;
    return this.felt.remember(JSON.stringify(tile), () => {
      if (!classes.some(({ texture }) => texture)) return [];
      const wide = grownBy(tile, MARGIN_NODES);
      const indices = thinned(this.bake.classes, this.cellsUnder(wide));
      const blurred = (isChosen: (index: number) => boolean) =>
        blur(
          indices.map((index) => +isChosen(index)),
          wide,
          BLUR_NODES,
        );
      const present = classes.flatMap(({ texture, isSea }, own) =>
        texture && !isSea && indices.includes(own) ? { texture, own } : [],
      );
      const land = present.length > 0 ? blurred((index) => !classes[index].isSea) : indices;
      return present.map(({ texture, own }) => {
        const parts = blurred((index) => index === own);
        const shares = new Float32Array(tile.width * tile.height).map((_, node) => {
          const at = (Math.floor(node / tile.width) + MARGIN_NODES) * wide.width + (node % tile.width) + MARGIN_NODES;
          return parts[at] > 1e-5 ? parts[at] / Math.max(land[at], 0.01) : 0;
        });
        return { texture, shares };
      });
    });
  }

  /** An amount at each node, or nothing if no texture there has any. */
  private blended(tile: Tile, amountOf: (texture: Texture) => number): Float32Array | undefined {
    const usual = amountOf(this.settings.texture);
    const others = this.classesOver(tile).filter(({ texture }) => amountOf(texture) !== usual);
    if (usual === 0 && others.length === 0) return undefined;
    const amounts = new Float32Array(tile.width * tile.height).fill(usual);
    for (const { texture, shares } of others) {
      const more = amountOf(texture) - usual;
      for (let node = 0; node < amounts.length; node++) amounts[node] += more * shares[node];
    }
    return amounts;
  }

  private groundOver(tile: Tile) {
    return this.grounds.remember(JSON.stringify(tile), () => this.measure(tile));
  }

  /** Each node's height and gradient. */
  private measure(tile: Tile) {
    const { sheet, heights } = this.bake;
    const wide = this.cellsUnder(grownBy(tile, 1));
    const [aroundM, stride] = [thinned(heights, wide), tile.width + 2];
    const [heightsM, gradients] = [0, 1].map(() => new Float32Array(tile.width * tile.height));
    for (let y = 0, node = 0; y < tile.height; y++) {
      const squeeze = sheet.squeezeAt(wide.row + PITCH_CELLS * (y + 1));
      for (let at = (y + 1) * stride + 1, x = 0; x < tile.width; x++, at++, node++) {
        const east = (aroundM[at + 1] - aroundM[at - 1]) / squeeze;
        const south = aroundM[at + stride] - aroundM[at - stride];
        heightsM[node] = aroundM[at];
        gradients[node] = Math.sqrt(east * east + south * south) / (2 * PITCH_CELLS * sheet.grid.cellM);
      }
    }
    return { heightsM, gradients };
  }

  private outcropsOver(tile: Tile): Float64Array {
    const { sheet, meta } = this.bake;
    const nodes = new Samples(sheet.body, placesOf(sheet.fitted(this.grid), tile), this.grid.cellM);
    const noise = unitNoise(meta.seed, 'ledges', Math.max(OUTCROP_WAVELENGTH_M, 3 * this.grid.cellM), 2);
    return sheet.noisesAt(nodes.coordinates, [noise])[0];
  }

  private ledgesOver(tile: Tile): Float32Array | undefined {
    const contrasts = this.blended(tile, ({ strataContrast }) => strataContrast);
    if (!contrasts) return undefined;
    const shares = this.groundOver(tile).gradients.slice();
    for (let node = 0; node < shares.length; node++) shares[node] = ledgesOn(contrasts[node], shares[node]);
    const outcrops = shares.some(Boolean) && this.outcropsOver(tile);
    return outcrops
      ? shares.map((share, node) => share * smoothstep(0.5 * contrasts[node] + 0.35 * outcrops[node]))
      : undefined;
  }

  /** From 0 on a listed river to 1 away from any. */
  private clearancesOver(tile: Tile, radius: number): Float32Array {
    const margin = 3 * radius;
    const wide = grownBy(tile, margin);
    const rivers = new Float32Array(wide.width * wide.height);
    this.bake.rivers.forEachCell(this.cellsUnder(wide), (x, y) => {
      rivers[Math.floor(y / PITCH_CELLS) * wide.width + Math.floor(x / PITCH_CELLS)] = 1;
    });
    if (rivers.includes(1)) blur(rivers, wide, radius);
    const clearances = new Float32Array(tile.width * tile.height);
    for (let y = 0, node = 0; y < tile.height; y++)
      for (let x = 0, at = (y + margin) * wide.width + margin; x < tile.width; x++, at++, node++)
        clearances[node] = smoothstep(1 - 7 * rivers[at]);
    return clearances;
  }

  /** There is none under the sea, nor along a river, whose valley must stay under it. */
  private reliefOver(tile: Tile): Float32Array | undefined {
    const { heightsM, gradients } = this.groundOver(tile);
    if (!heightsM.some((heightM) => heightM > 0)) return undefined;
    const [flatsM, steepsM] = AMPLITUDES_M.map((amplitudeM) => this.blended(tile, amplitudeM));
    const reliefsM = this.clearancesOver(tile, 1);
    for (let node = 0; node < reliefsM.length; node++) {
      const amplitudeM = lerp(flatsM?.[node] ?? 0, steepsM?.[node] ?? 0, steepnessOf(gradients[node]));
      reliefsM[node] *= clamp(2 * heightsM[node], 0, amplitudeM);
    }
    return reliefsM;
  }

  private roomOver(tile: Tile): Float32Array {
    const { heightsM } = this.groundOver(tile);
    return this.clearancesOver(tile, 1).map((clearance, node) => clearance * Math.max(0, heightsM[node]));
  }

  /** Ridges keep off slopes and rivers, and sag and end where ledges would crop out. */
  private dunesOver(tile: Tile): Float32Array | undefined {
    const shares = this.tallestDunesM > 0 && this.blended(tile, (texture) => dunesM(texture) / this.tallestDunesM);
    if (!shares) return undefined;
    const [gradients, outcrops, clearances] = [
      this.groundOver(tile).gradients,
      this.outcropsOver(tile),
      this.clearancesOver(tile, 2),
    ];
    return shares.map(
      (share, node) =>
        share *
        smoothstep(1 - 2.5 * steepnessOf(gradients[node])) *
        smoothstep(0.7 - 0.18 * outcrops[node]) *
        clearances[node],
    );
  }
}

/** One cell for each node. */
function thinned(read: TileReader, cells: Tile): Float32Array {
  const values = read(cells);
  const out = new Float32Array(values.length / PITCH_CELLS ** 2);
  for (let y = 0, node = 0; y < cells.height; y += PITCH_CELLS)
    for (let x = 0; x < cells.width; x += PITCH_CELLS) out[node++] = values[y * cells.width + x];
  return out;
}
