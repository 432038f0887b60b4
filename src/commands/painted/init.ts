import { basename, extname, join, resolve } from 'node:path';
import { InputError } from '../../core/input/errors.ts';
import { png } from '../../formats/png.ts';
import { readPicture } from '../../painting/picture/read.ts';
import { draftCircumferenceKm, draftClasses, draftJitterPx } from '../../painting/start/draft-legend.ts';
import { readMap } from '../../painting/start/read-map.ts';
import {
  brush,
  resized,
  STARTERS,
  type Starter,
  type StarterName,
  starterPainting,
} from '../../painting/start/starter.ts';
import {
  keyed,
  legendText,
  manifestText,
  RIVER_COLOUR,
  rampText,
  STARTER_OVERLAY_LEGEND,
} from '../../painting/start/world-files.ts';
import type { WorldForm } from '../../processes/land.ts';
import { writeStarters } from '../../runtime/destinations.ts';
import { diskFile } from '../../runtime/disk.ts';

export interface InitOptions {
  preset?: StarterName;
  /** A picture to use as the painting. */
  from?: string;
  widthKm?: number;
  shape?: WorldForm;
  overwrite?: boolean;
}

function overlayOf(starter: Starter): Uint8Array | null {
  if (!starter.river) return null;
  const [width, height] = starter.size;
  const rgba = new Uint8Array(4 * width * height);
  brush(starter, 2, starter.river, (pixel) => rgba.set([...RIVER_COLOUR, 255], 4 * pixel));
  return png({ width, height }, 'rgba', rgba);
}

function preset({ preset = 'world', widthKm, shape }: InitOptions) {
  const starter = resized(STARTERS[preset], widthKm, shape);
  const painting = starterPainting(starter);
  return {
    ...starter,
    name: 'World.png',
    bytes: png(painting, 'rgb', painting.rgb),
    repainted: null,
    overlay: overlayOf(starter),
    palette: starter.landColours ? rampText(starter.landColours) : null,
  };
}

async function drafted(path: string, options: InitOptions) {
  const file = diskFile(path);
  const picture = await readPicture(file);
  const map = readMap(picture);
  const usualKm = draftCircumferenceKm(map.painting);
  const { widthKm = usualKm, shape = 'cylinder' } = options;
  return {
    name: basename(path),
    bytes: file.read(0, file.size),
    repainted: map.painting === picture ? null : png(map.painting, 'rgba', map.painting.rgba),
    overlay: null,
    palette: null,
    classes: draftClasses(map).map(keyed),
    size: [map.painting.width, map.painting.height],
    shape,
    widthKm,
    cellM: Number(((8 * widthKm) / usualKm).toPrecision(2)),
    jitterPx: draftJitterPx(map.painting),
  };
}

/** Writes a manifest, its legends and a painting: the picture given, repainted if need be, or a world of our own. */
export async function initWorld(folder: string, options: InitOptions = {}) {
  const { from, overwrite = false } = options;
  const start = from ? await drafted(from, options) : preset(options);
  const { name, bytes, repainted, classes } = start;
  if (start.shape === 'sphere' && Math.abs(start.size[0] - 2 * start.size[1]) > 2) {
    throw new InputError(
      `--shape sphere needs a painting twice as wide as high, and this one is ${start.size.join(' × ')}`,
    );
  }
  const copy = `Templates/${name}`;
  const stem = `Templates/${basename(name, extname(name))}`;
  const template = repainted ? `${stem}.painting.png` : copy;
  const [legend, overlayLegend, overlay] = [`${stem}.legend.json`, `${stem}.overlay.json`, `${stem}.overlay.png`];
  const palette = `${stem}.palette.json`;
  const isInPlace = from !== undefined && resolve(from) === resolve(folder, copy);
  const files = Object.entries({
    'Planet.json': manifestText(
      { template, legend, overlayLegend, overlay: start.overlay && overlay, palette: start.palette && palette },
      start,
    ),
    [legend]: legendText(classes),
    [overlayLegend]: STARTER_OVERLAY_LEGEND,
    ...(isInPlace ? {} : { [copy]: bytes }),
    ...(repainted ? { [template]: repainted } : {}),
    ...(start.overlay ? { [overlay]: start.overlay } : {}),
    ...(start.palette ? { [palette]: start.palette } : {}),
  }).map(([file, contents]) => ({ path: join(folder, file), contents }));
  await writeStarters(
    files.map(({ path, contents }) => [path, contents]),
    { inputs: from ? [from] : [], overwrite },
  );
  return {
    path: files[0].path,
    legend: files[1].path,
    classes: classes.length,
    sea_colours: classes.filter(({ keys }) => keys.sea).map(({ rgb }) => rgb),
    repainted: repainted && join(folder, template),
  };
}
