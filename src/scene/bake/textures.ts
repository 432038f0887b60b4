/** Each class's detail settings, blended across class edges. */
import type { Tile } from '../../core/geometry/grid.ts';
import { type BakeSource, readCylinder, softened } from './patch.ts';
import type { DetailSettings, Texture } from './settings.ts';

const BLEND_RADIUS_CELLS = 6;
/** The furthest that a class is felt beyond its edge, in cells of the bake. */
export const BLEND_REACH_CELLS = 3 * BLEND_RADIUS_CELLS;
/** Where less than this of the ground around is of a kind, its classes fade out. */
const LEAST_SHARE = 0.01;

/** The classes around each cell of a tile of the bake. */
export class ClassBlend {
  private readonly classes: Float64Array;
  private readonly isPresent = new Uint8Array(256);
  private readonly totals: Float32Array[] = [];

  constructor(
    bake: BakeSource,
    private readonly settings: DetailSettings,
    private readonly tile: Tile,
  ) {
    this.classes = readCylinder(bake.classes, tile);
    for (let cell = 0; cell < this.classes.length; cell++) this.isPresent[this.classes[cell]] = 1;
  }

  /** The share of the land around each cell, or of the sea, that is of the chosen classes. Null if there is none. */
  shareOf(isChosen: (index: number) => boolean, isSea = false): Float32Array | null {
    const isOfKind = (index: number) => this.settings.classes[index].isSea === isSea;
    const shares = this.blurred((index) => isOfKind(index) && isChosen(index));
    if (!shares) return null;
    this.totals[+isSea] ??= this.blurred(isOfKind) as Float32Array;
    const totals = this.totals[+isSea];
    for (let cell = 0; cell < shares.length; cell++) shares[cell] /= Math.max(totals[cell], LEAST_SHARE);
    return shares;
  }

  private blurred(isChosen: (index: number) => boolean): Float32Array | null {
    const { classes } = this;
    const flags = Uint8Array.from(this.settings.classes, (_, index) => +isChosen(index) & this.isPresent[index]);
    if (!flags.includes(1)) return null;
    const shares = new Float32Array(classes.length);
    for (let cell = 0; cell < shares.length; cell++) shares[cell] = flags[classes[cell]];
    return softened(shares, this.tile, BLEND_RADIUS_CELLS);
  }
}

export type Textures = Record<keyof Texture, Float32Array>;

export function blendTextures(bake: BakeSource, settings: DetailSettings, tile: Tile): Textures {
  const keys = Object.keys(settings.texture) as (keyof Texture)[];
  const plain = (key: keyof Texture) => new Float32Array(tile.width * tile.height).fill(settings.texture[key]);
  const textures = Object.fromEntries(keys.map((key) => [key, plain(key)])) as Textures;
  let blend: ClassBlend | undefined;
  for (const [own, { texture }] of settings.classes.entries()) {
    if (!texture) continue;
    blend ??= new ClassBlend(bake, settings, tile);
    const shares = blend.shareOf((index) => index === own);
    if (!shares) continue;
    for (const key of keys) {
      const [values, change] = [textures[key], texture[key] - settings.texture[key]];
      for (let cell = 0; cell < values.length; cell++) values[cell] = Math.max(0, values[cell] + shares[cell] * change);
    }
  }
  return textures;
}
