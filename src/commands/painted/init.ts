import { basename, extname, join, resolve } from 'node:path';
import { png } from '../../formats/png.ts';
import { readPicture } from '../../painting/picture/read.ts';
import { draftCircumferenceKm, draftClasses, draftJitterPx } from '../../painting/start/draft-legend.ts';
import { readMap } from '../../painting/start/read-map.ts';
import {
  STARTER_CIRCUMFERENCE_KM,
  STARTER_CLASSES,
  STARTER_JITTER_PX,
  starterPainting,
} from '../../painting/start/starter.ts';
import { legendText, manifestText, STARTER_OVERLAY_LEGEND } from '../../painting/start/world-files.ts';
import { writeStarters } from '../../runtime/destinations.ts';
import { diskFile } from '../../runtime/disk.ts';

function starter() {
  const painting = starterPainting();
  return {
    name: 'World.png',
    bytes: png(painting, 'rgb', painting.rgb),
    repainted: null,
    classes: STARTER_CLASSES,
    circumferenceKm: STARTER_CIRCUMFERENCE_KM,
    jitterPx: STARTER_JITTER_PX,
  };
}

async function drafted(path: string) {
  const file = diskFile(path);
  const picture = await readPicture(file);
  const map = readMap(picture);
  return {
    name: basename(path),
    bytes: file.read(0, file.size),
    repainted: map.painting === picture ? null : png(map.painting, 'rgba', map.painting.rgba),
    classes: draftClasses(map),
    circumferenceKm: draftCircumferenceKm(map.painting),
    jitterPx: draftJitterPx(map.painting),
  };
}

/** Writes a manifest, its legends and a painting: the picture given, repainted if need be, or a small world of our own. */
export async function initWorld(folder: string, picturePath?: string, overwrite = false) {
  const start = await (picturePath ? drafted(picturePath) : starter());
  const { name, bytes, repainted, classes, circumferenceKm, jitterPx } = start;
  const copy = `Templates/${name}`;
  const stem = `Templates/${basename(name, extname(name))}`;
  const template = repainted ? `${stem}.painting.png` : copy;
  const [legend, overlayLegend] = [`${stem}.legend.json`, `${stem}.overlay.json`];
  const isInPlace = picturePath !== undefined && resolve(picturePath) === resolve(folder, copy);
  const files = Object.entries({
    'Planet.json': manifestText({ template, legend, overlayLegend }, circumferenceKm, jitterPx),
    [legend]: legendText(classes),
    [overlayLegend]: STARTER_OVERLAY_LEGEND,
    ...(isInPlace ? {} : { [copy]: bytes }),
    ...(repainted ? { [template]: repainted } : {}),
  }).map(([file, contents]) => ({ path: join(folder, file), contents }));
  const inputs = picturePath ? [picturePath] : [];
  await writeStarters(
    files.map(({ path, contents }) => [path, contents]),
    { inputs, overwrite },
  );
  const seas = classes.filter(({ ground }) => ground === 'ocean' || ground === 'shallows').map(({ rgb }) => rgb);
  return {
    path: files[0].path,
    legend: files[1].path,
    classes: classes.length,
    sea_colours: seas,
    repainted: repainted && join(folder, template),
  };
}
