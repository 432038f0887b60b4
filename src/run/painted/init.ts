import { basename, extname, join, resolve } from 'node:path';
import { readPicture } from '../../world/painting/picture.ts';
import { draftCircumferenceKm, draftClasses, draftJitterPx } from '../../world/start/draft-legend.ts';
import {
  STARTER_CIRCUMFERENCE_KM,
  STARTER_CLASSES,
  STARTER_JITTER_PX,
  starterPainting,
} from '../../world/start/starter.ts';
import { legendText, manifestText, STARTER_OVERLAY_LEGEND } from '../../world/start/world-files.ts';
import { writeStarters } from '../destinations.ts';
import { diskFile } from '../disk.ts';
import { mapPng } from './png.ts';

async function starter() {
  const bytes = await mapPng(starterPainting());
  return {
    name: 'World.png',
    bytes,
    classes: STARTER_CLASSES,
    circumferenceKm: STARTER_CIRCUMFERENCE_KM,
    jitterPx: STARTER_JITTER_PX,
  };
}

async function drafted(path: string) {
  const file = diskFile(path);
  const picture = await readPicture(file);
  const bytes = file.read(0, file.size);
  return {
    name: basename(path),
    bytes,
    classes: draftClasses(picture),
    circumferenceKm: draftCircumferenceKm(picture),
    jitterPx: draftJitterPx(picture),
  };
}

/** Writes a manifest, its legends and a painting: a copy of the picture given, or a small world of our own. */
export async function initWorld(folder: string, picturePath?: string, overwrite = false) {
  const { name, bytes, classes, circumferenceKm, jitterPx } = await (picturePath ? drafted(picturePath) : starter());
  const template = `Templates/${name}`;
  const stem = `Templates/${basename(name, extname(name))}`;
  const [legend, overlayLegend] = [`${stem}.legend.json`, `${stem}.overlay.json`];
  const isInPlace = picturePath !== undefined && resolve(picturePath) === resolve(folder, template);
  const files = Object.entries({
    'Planet.json': manifestText({ template, legend, overlayLegend }, circumferenceKm, jitterPx),
    [legend]: legendText(classes),
    [overlayLegend]: STARTER_OVERLAY_LEGEND,
    ...(isInPlace ? {} : { [template]: bytes }),
  }).map(([file, contents]) => ({ path: join(folder, file), contents }));
  const inputs = picturePath ? [picturePath] : [];
  await writeStarters(
    files.map(({ path, contents }) => [path, contents]),
    { inputs, overwrite },
  );
  const seas = classes.filter(({ ground }) => ground === 'ocean' || ground === 'shallows').map(({ rgb }) => rgb);
  return { path: files[0].path, legend: files[1].path, classes: classes.length, sea_colours: seas };
}
