import { expect, test } from 'vitest';
import { DARK, disc, GREEN, imageOf, paint, SAND, SEA, WHITE } from '../../../test/support/worlds.ts';
import { JsonDocument } from '../../core/input/document.ts';
import { memoryFile } from '../../core/input/files.ts';
import { readPicture } from '../picture/read.ts';
import { parseLegend } from '../settings/legend.ts';
import { draftClasses } from './draft-legend.ts';
import { readMap } from './read-map.ts';
import { keyed, legendText } from './world-files.ts';

const drafted = (picture) =>
  parseLegend(new JsonDocument('legend', legendText(draftClasses(readMap(picture)).map(keyed))).value).classes;
const rings = (...colours) =>
  paint(200, 120, (x, y) => colours.findLast((_, ring) => ring === 0 || disc(200, 100, 60, 60 - 12 * ring)(x, y)));

test('blends and JPEG noise make no classes of their own', async () => {
  const picture = rings(SEA, GREEN, SAND, DARK);
  for (const image of [
    imageOf(picture).png(),
    imageOf(picture).blur(0.7).png(),
    imageOf(picture).jpeg({ quality: 90 }),
  ]) {
    const classes = drafted(await readPicture(memoryFile('picture', await image.toBuffer())));
    expect(classes.map(({ name }) => name).sort()).toEqual(['desert', 'highland', 'lowland', 'ocean']);
  }
});

test('the sea is the blue, unless a blank or transparent background outweighs it', () => {
  const seas = (picture) => drafted(picture).flatMap(({ sea, rgb }) => (sea ? [rgb] : []));
  expect(seas(rings(GREEN, SEA))).toEqual([SEA]);
  expect(seas(rings(WHITE, SEA, GREEN))).toEqual([WHITE]);
  expect(drafted(rings([0, 0, 0, 0], SEA)).map(({ sea }) => sea)).toEqual([true, false]);
  expect(() => drafted(rings(SEA))).toThrow(/needs at least two flat colours/);
});

test('white along the shore is an outline', () => {
  expect(drafted(rings(SEA, WHITE, GREEN)).map(({ stroke }) => stroke)).toEqual([false, false, true]);
});
