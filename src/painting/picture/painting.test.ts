import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { shared, testWith } from '../../../test/support/outside.ts';
import {
  DARK,
  differences,
  disc,
  GREEN,
  HIGHLAND,
  imageOf,
  LOWLAND,
  OCEAN,
  paint,
  SAND,
  SEA,
  WHITE,
} from '../../../test/support/worlds.ts';
import { loadWorld } from '../../commands/painted/load.ts';
import { pictureHash } from '../../commands/painted/picture-hash.ts';
import { memoryFile } from '../../core/input/files.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { parseLegend } from '../settings/legend.ts';
import { inksOf, readPainting } from './painting.ts';
import { Patches } from './patches.ts';
import { readPicture } from './read.ts';

const DESERT = { name: 'desert', rgb: SAND, uplift_mm_yr: 0.1 };
const ICE = { name: 'ice', derived: true, uplift_mm_yr: 0.05 };
const STROKE = { name: 'stroke', rgb: WHITE, stroke: true, edge_class: 'ice' };
const CLASSES = [OCEAN, LOWLAND, HIGHLAND, DESERT, ICE, STROKE];
const read = (picture, classes = CLASSES) => readPainting(picture, inksOf(parseLegend({ classes })), 60);
const decode = async (image) => readPicture(memoryFile('painting', await image.toBuffer()));
const countOf = (classes, index) => classes.reduce((sum, each) => sum + Number(each === index), 0);

describe('a picture gives the same pixels', () => {
  const colourAt = (x, y) => (disc(60, 20, 14, 9)(x, y) ? (x < 20 ? GREEN : DARK) : SEA);
  const picture = paint(60, 40, colourAt);
  const greys = paint(60, 40, (x, y) => new Array(3).fill(colourAt(x, y)[0]));

  test.each([
    ['as RGB', picture, imageOf(picture).removeAlpha().png()],
    ['with a palette', picture, imageOf(picture).png({ palette: true, dither: 0 })],
    ['in 16 bits', picture, imageOf(picture).toColourspace('rgb16').png()],
    ['interlaced', picture, imageOf(picture).png({ progressive: true })],
    ['in grey with alpha', greys, imageOf(greys).toColourspace('b-w').png()],
    ['in 16-bit grey', greys, imageOf(greys).removeAlpha().toColourspace('grey16').png()],
    ['turned, with EXIF to turn it back', picture, imageOf(picture).rotate(270).withMetadata({ orientation: 6 }).png()],
  ])('%s', async (_, expected, image) => {
    expect(pictureHash(await decode(image))).toBe(pictureHash(expected));
  });

  test('with a colour profile, which is not applied', async () => {
    const profiled = await imageOf(picture).withIccProfile('p3').png().toBuffer();
    const chunk = profiled.indexOf('iCCP') - 4;
    const profile = profiled.subarray(chunk, chunk + 12 + profiled.readUInt32BE(chunk));
    const plain = await imageOf(picture).png().toBuffer();
    const headerBytes = 33;
    const tagged = Buffer.concat([plain.subarray(0, headerBytes), profile, plain.subarray(headerBytes)]);
    expect(await sharp(tagged).raw().toBuffer()).not.toEqual(Buffer.from(picture.rgba));
    expect(pictureHash(await readPicture(memoryFile('painting', tagged)))).toBe(pictureHash(picture));
  });

  test('and what is no picture is refused by name', async () => {
    for (const bytes of [
      new Uint8Array(0),
      new Uint8Array(99),
      (await imageOf(picture).png().toBuffer()).subarray(0, 90),
    ]) {
      await expect(readPicture(memoryFile('map.png', bytes))).rejects.toThrow(
        /^map\.png: (cannot be read|the file is empty)/,
      );
    }
  });
});

test('pixels take the nearest class, strays are reported, and transparent ones are sea', () => {
  const colourAt = (x, y) => (y < 10 ? [...GREEN, 0] : x >= 30 ? [0, 90, 0] : x >= 10 ? [150, 200, 100] : SEA);
  const { classes, match } = read(paint(40, 20, colourAt));
  expect([0, 1, 2].map((index) => countOf(classes, index))).toEqual([500, 200, 100]);
  expect(match).toMatchObject({ transparent_px: 400, unmatched_px: 100 });
  expect(match.unmatched_colours).toEqual([{ rgb: [0, 90, 0], pixels: 100, x: 30, y: 10, taken_as: 'highland' }]);
});

test('an outline is split down its middle, and white at a pole becomes ice', () => {
  const colourAt = (x, y) => {
    const radius = Math.hypot(x - 50, y - 50);
    return y < 5 ? WHITE : radius < 20 ? GREEN : radius < 30 ? WHITE : SEA;
  };
  const { classes, match } = read(paint(100, 100, colourAt));
  expect(countOf(classes, 1) / (Math.PI * 25 ** 2)).toBeCloseTo(1, 1);
  expect([countOf(classes, 4), countOf(classes, 5), match.rescued_at_poles_px]).toEqual([500, 0, 500]);
  expect(match.dissolved_px / (Math.PI * (30 ** 2 - 20 ** 2))).toBeCloseTo(1, 1);
  const withoutEdge = [OCEAN, LOWLAND, { ...STROKE, edge_class: null }];
  expect(() => read(paint(100, 100, colourAt), withoutEdge)).toThrow(/give it an "edge_class"/);
});

test('a painting with no sea or no land is refused', () => {
  expect(() => read(paint(9, 9, () => GREEN))).toThrow(/painting\.png: no pixel is nearest to a sea colour/);
  expect(() => read(paint(9, 9, () => SEA))).toThrow(/no pixel is nearest to a land colour/);
});

test('the seam report counts the rows whose ends differ', () => {
  const torn = read(paint(40, 100, (x, y) => (x < 9 && y < 30 ? GREEN : x > 30 && y >= 20 && y < 40 ? DARK : SEA)));
  expect(torn.seam).toMatchObject({ disagreeing_rows: 40, land_against_water_rows: 30, visible: true });
  const whole = read(paint(40, 100, (x, y) => (disc(40, 3, 50, 12)(x, y) ? GREEN : SEA)));
  expect(whole.seam.visible).toBe(false);
});

test('a line between two other classes goes, but a line within one class and a one-pixel island stay', () => {
  const colourAt = (x, y) => (x === 5 && y === 5 ? GREEN : x < 10 ? SEA : x === 10 || x === 20 ? SAND : GREEN);
  const { classes, match } = read(paint(30, 10, colourAt));
  expect([classes[5 * 30 + 5], classes[10], classes[20], match.despeckled_px]).toEqual([1, 1, 3, 10]);
});

test('neither JPEG nor a soft brush leaves a third class along a coast', async () => {
  const surf = [221, 238, 238];
  const picture = paint(120, 80, (x, y) => (disc(120, 60, 40, 27)(x, y) ? GREEN : surf));
  for (const image of [imageOf(picture).jpeg({ quality: 75 }), imageOf(picture).blur(0.8).png()]) {
    const { classes, match } = read(await decode(image), [{ ...OCEAN, rgb: surf }, LOWLAND, DESERT]);
    expect(match.despeckled_px).toBeGreaterThan(10);
    expect(countOf(classes, 2)).toBe(0);
  }
});

test('a JPEG keeps a strait and ponds whose colour it has blurred', async () => {
  const [water, land] = [
    { ...OCEAN, rgb: [70, 140, 190] },
    { ...LOWLAND, rgb: [150, 200, 105] },
  ];
  const isWater = (x, y) =>
    y < 9 || y > 70 || Math.abs(x - 30 - 5 * Math.sin(y / 7)) < 2 || (x > 60 && x % 13 < 3 && y % 13 < 3);
  const picture = paint(120, 80, (x, y) => (isWater(x, y) ? water.rgb : land.rgb));
  const { classes } = read(await decode(imageOf(picture).jpeg({ quality: 85 })), [water, land]);
  const lost = classes.filter((index, at) => index === 1 && isWater(at % 120, Math.floor(at / 120)));
  // Taken as it is decoded, 320 are lost.
  expect(lost.length).toBeLessThan(80);
});

test.each([75, 90])(
  'a JPEG of quality %i keeps a beach two pixels wide, and makes none where there is none',
  async (quality) => {
    const colours = [
      [70, 140, 190],
      [150, 200, 105],
      [235, 215, 150],
      [245, 245, 245],
    ];
    const classes = [OCEAN, LOWLAND, DESERT, HIGHLAND].map((each, index) => ({ ...each, rgb: colours[index] }));
    const inlandPx = (x, y) => 31 + 4 * Math.sin(5 * Math.atan2(y - 40, x - 60)) - Math.hypot(x - 60, y - 40);
    for (const beachPx of [2, 0]) {
      const classAt = (x, y) => (inlandPx(x, y) < 0 ? 0 : inlandPx(x, y) < beachPx ? 2 : 1);
      const picture = paint(120, 80, (x, y) => colours[classAt(x, y)]);
      const found = read(await decode(imageOf(picture).jpeg({ quality })), classes).classes;
      const shore = found.filter((index, at) => index > 0 && [-120, -1, 1, 120].some((by) => found[at + by] === 0));
      expect(countOf(shore, beachPx ? 2 : 1) / shore.length).toBeGreaterThan(beachPx ? 0.95 : 0.999);
      expect(countOf(found, 2)).toBeLessThanOrEqual(1.1 * beachPx * shore.length);
    }
  },
);

testWith('shared')('the atlas as a JPEG holds no class that its PNG lacks there', async () => {
  const inks = inksOf(loadWorld(shared('worlds/atlas/Planet.json')).settings.legend);
  // A part that holds a pole, outlined coasts and a border inland.
  const part = { left: 4200, top: 0, width: 1500, height: 1200 };
  const pictures = await Promise.all(
    ['png', 'jpg'].map((type) =>
      decode(
        sharp(shared(`worlds/atlas/Templates/Atlas.${type}`))
          .extract(part)
          .png({ compressionLevel: 0 }),
      ),
    ),
  );
  const [clean, lossy] = pictures.map((picture) => readPainting(picture, inks, 60));
  const { width } = clean;
  const around = Array.from({ length: 49 }, (_, i) => (Math.floor(i / 7) - 3) * width + (i % 7) - 3);
  let strays = 0;
  for (let at = 0; at < clean.classes.length; at++) {
    const index = lossy.classes[at];
    if (index !== clean.classes[at] && !around.some((step) => clean.classes[at + step] === index)) strays++;
  }
  expect(lossy.match.despeckled_px).toBeGreaterThan(100);
  expect(strays).toBe(0);
});

test('patches are those that a flood finds', () => {
  const side = fc.integer({ min: 1, max: 14 });
  const property = fc.property(side, side, fc.boolean(), fc.integer(), (width, height, wrapsX, seed) => {
    const raster = Uint8Array.from({ length: width * height }, (_, at) => 5 * uniform(mix(seed, at)));
    const chosen = [0, 1, 0, 1, 0];
    const expected = new Int32Array(raster.length).fill(-1);
    const spread = (column, y, patch) => {
      const x = wrapsX ? (column + width) % width : column;
      if (x < 0 || x >= width || !chosen[raster[y * width + x]] || expected[y * width + x] >= 0) return false;
      expected[y * width + x] = patch;
      for (let step = 0; step < 9; step++) spread(x + (step % 3) - 1, y + Math.floor(step / 3) - 1, patch);
      return true;
    };
    for (let at = 0, count = 0; at < raster.length; at++)
      if (spread(at % width, Math.floor(at / width), count)) count++;
    const patches = new Patches(raster, chosen, { width, height, wrapsX });
    expect(
      differences(
        expected,
        expected.map((_, at) => patches.at(at % width, Math.floor(at / width))),
      ),
    ).toBe(0);
    expect(patches.areas).toEqual(patches.areas.map((_, patch) => countOf(expected, patch)));
  });
  fc.assert(property, { numRuns: 100 });
});
