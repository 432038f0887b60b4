/** All that decides detailed ground, apart from the bake. It is plain JSON. */
import { formatNumber, refuse } from '../../core/input/errors.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import type { Legend } from '../../painting/settings/legend.ts';
import type { Manifest } from '../../painting/settings/manifest.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';

/** What detail does on one kind of ground. */
export interface Texture {
  readonly dropletsPerCell: number;
  readonly strataContrast: number;
  readonly flatAmplitudeM: number;
  readonly steepAmplitudeM: number;
}

export interface DetailSettings {
  /** The cell that was asked for. The grid's own differs a little, so that a whole number go round. */
  readonly cellM: number;
  /** False gives the bake, enlarged, and nothing else. */
  readonly isDetailed: boolean;
  readonly texture: Texture;
  /** For each class of the bake: its name today, and its own texture if it has one. */
  readonly classes: readonly { readonly name: string; readonly isSea: boolean; readonly texture: Texture | null }[];
  readonly layers: Manifest['pipeline']['detail']['layers'];
}

/** A window's columns are counted in 32 bits, also a turn either side of the world. */
const MOST_COLUMNS = 2 ** 28;

type Typed = { readonly manifest: Manifest; readonly legend: Legend };

/** A bake's classes as a legend has them now. One may have been moved or renamed, or be gone. */
export const classesNow = (bake: BakeMeta, { classes }: Legend): Legend['classes'] =>
  bake.legend.classes.map((baked) => {
    const now =
      classes.find(({ name }) => name === baked.name) ??
      classes.find(({ rgb }) => rgb && rgb.join() === baked.rgb?.join());
    return now ? { ...now, sea: baked.sea } : { ...baked, detail: null };
  });

/** The settings for a bake: those that it was made with, or those of a manifest and legend that have changed since. */
export function detailSettings(bake: BakeMeta, { manifest, legend }: Typed = bake): DetailSettings {
  const { detail } = manifest.pipeline;
  const textureOf = (own: Legend['classes'][number]['detail']): Texture => {
    const [flatAmplitudeM, steepAmplitudeM] = own?.amplitude_m ?? detail.amplitude_m;
    return {
      dropletsPerCell: own?.droplets_per_cell ?? detail.droplets_per_cell,
      strataContrast: own?.strata_contrast ?? detail.strata_contrast,
      flatAmplitudeM,
      steepAmplitudeM,
    };
  };
  const classes = classesNow(bake, legend).map(({ name, sea, detail }) => ({
    name,
    isSea: sea,
    texture: detail && textureOf(detail),
  }));
  return { cellM: detail.cell_m, isDetailed: true, texture: textureOf(null), classes, layers: detail.layers };
}

/** Detail cells over the whole of a bake. */
export function detailGrid({ grid, manifest, painting }: BakeMeta, cellM: number): PlanetGrid {
  const circumferenceM = manifest.planet.circumference_km * 1000;
  const width = Math.round(circumferenceM / cellM);
  const field = ['pipeline', 'detail', 'cell_m'];
  if (width < grid.width) refuse(field, `is coarser than the bake; it must be at most ${formatNumber(grid.cell_m)}`);
  if (width > MOST_COLUMNS) refuse(field, `makes the world over ${formatNumber(MOST_COLUMNS)} cells wide; raise it`);
  const geologyColumns = Math.round((circumferenceM * grid.coarsening) / grid.cell_m);
  const geologyRows = Math.round((geologyColumns * painting.height) / painting.width);
  return { width, height: Math.round((geologyRows * width) / geologyColumns), cellM: circumferenceM / width };
}
