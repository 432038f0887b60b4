/** The inputs that more than one case uses. Both builds get the same. */
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import sharp from 'sharp';
import { freshOut, OURS, RELEASE, saved, scratchFolder, timeCommand } from './measure.ts';

export const LANDING_SITE = 'bench/configs/landing-site.json';
export const HAS_LOLA = existsSync('../shared/data/dem/moon_south_pole_lola_5m.tif');

export const jsonAt = (path: string) => parse(readFileSync(path, 'utf8'));
export const exampleOf = (name: string) => jsonAt(join(RELEASE, `examples/${name}.json`));
export const square = (side: number, pixel_size: number) => ({ width: side, height: side, pixel_size });
export const savedConfig = (config: object, name = 'config.json') => saved(name, { schema_version: 1, ...config });
export const generating = (config: string) => [config, '--output-dir', freshOut()];

/** A DEM of mountains, 65 km wide. */
export function demOf(side: number): string {
  const path = join(scratchFolder(), `dem-${side}.tif`);
  const layers = [{ type: 'noise', stack: [{ wavelength: 6000, amplitude: 700, octaves: 7, fractal: 'ridged' }] }];
  const outputs = [{ type: 'heightmap', path, compression: 'none', region: square(side, 65_536 / side) }];
  if (!existsSync(path)) timeCommand([savedConfig({ layers, outputs })]);
  return path;
}

/** A config that takes that DEM from 1024² to a finer grid, uncompressed. */
export const refining = (process: string, side: number) => ({
  base: { type: 'raster', path: demOf(1024), pixel_size: 65_536 / side },
  layers: [{ type: 'refine', process }],
  outputs: [{ type: 'heightmap', path: 'a.tif', compression: 'none' }],
});

/** A gallery scene at 2048², or as many samples over a whole body, with heights, albedo and materials. */
export function galleryScene(name: string): string {
  const example = exampleOf(name);
  const own = example.outputs.find(({ region }) => region).region;
  const height = Math.round(2048 * Math.sqrt(own.height / own.width));
  const scale = height / own.height;
  const region = { ...own, width: Math.round(own.width * scale), height, pixel_size: own.pixel_size / scale };
  const outputs = ['heightmap', 'albedo', 'materials'].map((type) => ({ type, path: `${type}.tif`, region }));
  return savedConfig({ materials: {}, ...example, outputs });
}

/** Square patches of the example Moon at 10 m, each at a longitude and latitude. */
export function moonPatches(side: number, centres: number[][]): string {
  const { body, layers } = exampleOf('whole-moon');
  const outputs = centres.map(([centre_x, centre_y], index) => ({
    type: 'heightmap',
    path: `moon-${index}.tif`,
    region: { ...square(side, 10), centre_x, centre_y },
  }));
  return savedConfig({ body, layers, outputs });
}

/** The manifest of a world of one landmass, with a range in its middle, in cells of 8 m. */
export async function continent(width: number, height: number): Promise<string> {
  const classes = [
    { name: 'sea', rgb: [90, 170, 190], sea: true, depth_m: 300 },
    { name: 'lowland', rgb: [150, 200, 100], uplift_mm_yr: 0.08 },
    { name: 'highland', rgb: [70, 170, 100], uplift_mm_yr: 0.25 },
  ];
  const pixels = Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [(at % width) / width - 0.5, at / width / height - 0.5];
    const reach = Math.hypot(x, y) / (0.4 + 0.04 * Math.sin(3 * Math.atan2(y, x) + 1));
    return classes[Number(reach < 1) + Number(reach < 0.5)].rgb;
  });
  const raw = { width, height, channels: 3 } as const;
  const template = saved('continent.png', await sharp(Buffer.from(pixels.flat()), { raw }).png().toBuffer());
  const legend = saved('continent.legend.json', { classes });
  return saved('continent.json', { planet: { template, legend, circumference_km: 0.04 * width, cell_m: 8 } });
}

const nameOf = (build: string) => (build === OURS ? 'ours' : 'release');

/** The manifest of a build's own copy of the 100 km world, since `overlay` writes beside the painting. */
export function atlas(build: string): string {
  const folder = join(scratchFolder(), `atlas-${nameOf(build)}`);
  if (!existsSync(folder)) cpSync('bench/worlds/atlas', folder, { recursive: true });
  return join(folder, 'Planet.json');
}

const bakeFolder = (build: string) => resolve(`.cache/bench/atlas-${nameOf(build)}`);

/** The bake is kept, for later jobs and runs. */
export function bakeAtlas(build: string) {
  rmSync(bakeFolder(build), { recursive: true, force: true });
  return timeCommand(['bake', '--planet', atlas(build), '--out', bakeFolder(build)], build);
}

function atlasBake(build: string): string {
  if (!existsSync(join(bakeFolder(build), 'meta.json'))) bakeAtlas(build);
  return bakeFolder(build);
}

export const onAtlas = (build: string) => ['--planet', atlas(build), '--bake', atlasBake(build)];
export const tiling = (build: string) => ['tiles', ...onAtlas(build), '--out', freshOut()];

/** An Unreal landscape at 2 m, with every map that the build has. The usual extent is 4033² samples, all land. */
export const exporting = (build: string, extentM = 8064) => [
  ...['export', atlasBake(build), '--planet', atlas(build), '--out', freshOut()],
  ...['--target', 'unreal', '--centre', '30000,-24000', '--extent', `${extentM}`],
];
