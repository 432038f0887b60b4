import sharp from 'sharp';
import { expect, test } from 'vitest';
import { GREEN, HIGHLAND, LOWLAND, OCEAN, paint, planOf, SAND, SEA } from '../../../test/support/worlds.ts';
import { memoryFile } from '../../core/input/files.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { nearestColour } from '../picture/colours.ts';
import { pixelWords } from '../picture/picture.ts';
import { readPicture } from '../picture/read.ts';
import { readMap } from './read-map.ts';

const [WIDTH, HEIGHT] = [480, 240];

/** A lobed island's outline. */
function island(x, y, radius) {
  const points = Array.from({ length: 60 }, (_, step) => {
    const angle = (step * Math.PI) / 30;
    const reach = radius * (1 + 0.15 * Math.sin(3 * angle + x) + 0.05 * Math.sin(8 * angle));
    return [x + reach * Math.cos(angle), y + 0.85 * reach * Math.sin(angle)];
  });
  return `M${points.join('L')}Z`;
}

const COASTS = island(130, 120, 85) + island(265, 170, 10) + island(250, 100, 8);
const ground = (fill) => `<rect width="${WIDTH}" height="${HEIGHT}" fill="${fill}"/>`;
const land = (fill, stroke = 'none', width = 1.5) =>
  `<path d="${COASTS}" fill="${fill}" stroke="${stroke}" stroke-width="${width}"/>`;
/** "HOLE", in strokes so that no font is needed. */
const word = (x, y, ink, width) =>
  `<path d="M${x},${y}v18m0,-9h11m0,-9v18m13,-18a7,9 0 1 0 .1,0m14,0v18h10m17,0h-10v-18h10m-10,9h8" fill="none" stroke="${ink}" stroke-width="${width}"/>`;
const names = (ink, width = 2) => word(330, 35, ink, width) + word(95, 95, ink, width);
const rose = (ink, fill) =>
  `<g transform="translate(400,125)" stroke="${ink}"><circle r="20" fill="${fill}"/>${[0, 90, 180, 270]
    .map(
      (turn) =>
        `<path transform="rotate(${turn})" d="M0,-34L7,-7L0,0Z" fill="${ink}"/><path transform="rotate(${turn})" d="M0,-34L-7,-7L0,0Z" fill="${fill}"/>`,
    )
    .join('')}</g>`;
const scaleBar = [0, 1, 2, 3]
  .map(
    (cell) =>
      `<rect x="${330 + 25 * cell}" y="195" width="25" height="8" stroke="#000" fill="${cell % 2 ? '#fff' : '#000'}"/>`,
  )
  .join('');
const PARCHMENT = `<radialGradient id="p"><stop offset=".3" stop-color="#f0e2bd"/><stop offset="1" stop-color="#cdb27e"/></radialGradient>${ground('url(#p)')}`;
const countries = (ink, ...fills) =>
  `<clipPath id="c"><path d="${COASTS}"/></clipPath><g clip-path="url(#c)" stroke="${ink}" stroke-width="1.5">${fills
    .map((fill, index) => `<rect x="${20 + 70 * index}" width="${WIDTH}" height="${HEIGHT}" fill="${fill}"/>`)
    .join('')}</g>${land('none', ink)}`;

async function drawn(svg, { quality, grain = 0, margin } = {}) {
  const document = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${svg}</svg>`;
  const { data, info } = await sharp(Buffer.from(document)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const grainy = Uint8ClampedArray.from(
    data,
    (level, at) => level + grain * (2 * uniform(mix(1, Math.floor(at / 3))) - 1),
  );
  let image = sharp(grainy, { raw: info });
  for (const [px, background] of margin ?? []) {
    image = sharp(await image.extend({ top: px, bottom: px, left: px, right: px, background }).png().toBuffer());
  }
  return readPicture(memoryFile('map', await (quality ? image.jpeg({ quality }) : image.png()).toBuffer()));
}

const TRUTH = pixelWords(await drawn(ground('#000') + land('#fff'))).map((pixel) => (pixel >> 7) & 1);

/** Pixels that are on the wrong side of the coast, and not within two of it. */
function misread(isLand) {
  const around = [-2, 0, 2].flatMap((dy) => [-2, 0, 2].map((dx) => dy * WIDTH + dx));
  return [...TRUTH.keys()].filter(
    (at) => Number(isLand(at)) !== TRUTH[at] && around.every((step) => (TRUTH[at + step] ?? 0) === TRUTH[at]),
  ).length;
}

test.each([
  [
    'names, a rose and a scale bar',
    2,
    ground('#4a8fc4') + land('#9cc86c') + names('#222') + rose('#222', '#fff') + scaleBar,
  ],
  ['white names on a dark sea', 2, ground('#1c3f7a') + land('#c9b77a') + names('#fff')],
  [
    'bold red names and a gilt rose',
    2,
    ground('#a8d4ee') + land('#8fbf60') + names('#b01818', 4) + rose('#402010', '#e0b030'),
  ],
  [
    'small blotted names in the red of a solid rose',
    2,
    `${ground('#aad2e6')}${land('#78aa64')}<path fill="#961e1e" d="M400,65l10,50l50,10l-50,10l-10,50l-10,-50l-50,-10l50,-10Z${[0, 1, 2, 3, 4, 5, 6, 7].map((letter) => `M${320 + 11 * letter},25h6v9h-6Z`).join('')}"/>`,
  ],
  ['an inked coast in a JPEG', 2, ground('#7fb6dd') + land('#b5cf7c', '#333') + names('#1a2a60'), { quality: 80 }],
  [
    'a double frame',
    2,
    ground('#86bde0') + land('#d9c98c', '#222'),
    {
      margin: [
        [1, '#000'],
        [4, '#fff'],
        [3, '#000'],
        [12, '#fff'],
      ],
    },
  ],
  ['parchment', 2, PARCHMENT + land('#9fae6a', '#4a3018') + names('#4a3018'), { grain: 10, quality: 90 }],
  ['a dark blue country', 4, ground('#bfe0f5') + countries('#333', '#f2c48d', '#5f8fd6', '#b8dba0')],
  ['a pale blue country with no outline', 4, ground('#27589e') + countries('none', '#f2c48d', '#a9cbee', '#eeb0c0')],
  [
    'a pale blue country by a plain pink one',
    4,
    ground('#285a96') + countries('none', '#f0d28c', '#a0c8f0', '#ebaaaa'),
  ],
  [
    'shallows within a contour',
    3,
    ground('#27589e') + land('none', '#123', 33) + land('none', '#8ec4e8', 30) + land('#9cc86c', '#222'),
  ],
  ['only ink', 2, ground('#fff') + land('none', '#000') + names('#000') + rose('#000', '#fff')],
  [
    'only a blue pen, and a graticule',
    2,
    `${ground('#f4f4f0')}${land('none', '#2040a0')}<path d="M0,60.5H480M160.5,0V240M320.5,0V240" stroke="#2040a0"/>`,
  ],
  ['only pencil, scanned', 2, ground('#eee') + land('none', '#666'), { grain: 8, quality: 85 }],
  ['black land on white', 2, ground('#fff') + land('#000')],
])('a map with %s has its land, islets and all, and no other', async (_, classes, svg, options) => {
  const { painting, colours } = readMap(await drawn(svg, options));
  expect([painting.width, painting.height, colours.length]).toEqual([WIDTH, HEIGHT, classes]);
  const [words, palette] = [pixelWords(painting), colours.map(({ rgb }) => rgb)];
  expect(misread((at) => !colours[nearestColour(words[at], palette)].isSea)).toBe(0);
});

test('outlines that leave the land in doubt are refused', async () => {
  const inked = (path) => drawn(`${ground('#fff')}<path d="${path}" fill="none" stroke="#000" stroke-width="2"/>`);
  const [open, regional] = [
    await inked(`M60,60L200,50L210,190L50,180V120${island(350, 120, 50)}`),
    await inked('M200,0L260,120L220,240'),
  ];
  expect(() => readMap(open)).toThrow(/starts at 4\d, 4\d is not closed/);
  expect(() => readMap(regional)).toThrow(/either side may be sea/);
});

test('a heightmap is pointed to a raster base, and flat greys are not', async () => {
  const grey = (levelAt) =>
    paint(120, 60, (x, y) => new Array(3).fill(Math.round(levelAt(Math.hypot(x - 60, y - 30)))));
  for (const levelAt of [(radius) => Math.max(0, 250 - 9 * radius), (radius) => 140 + 20 * Math.cos(radius / 9)]) {
    expect(() => readMap(grey(levelAt))).toThrow(/grey heightmap.*"raster".*cell_size/);
    expect(() => planOf(grey(levelAt))).toThrow(/grey heightmap/);
  }
  expect(readMap(grey((radius) => 80 * Math.max(0, 3 - Math.floor(radius / 9)))).colours).toHaveLength(4);
});

const asIs = { planet: { coast_jitter_px: 0, min_landmass_km2: 0 } };

test('a plan leaves out lettering that its legend lacks, and keeps a land whose colour is only off', async () => {
  const svg = ground(`rgb(${SEA})`) + land('#d0f0a8') + names('#111') + rose('#111', '#111');
  const { painted, match } = planOf(await drawn(svg), { ...asIs, classes: [OCEAN, LOWLAND, HIGHLAND] });
  expect([
    misread((at) => painted.classes[at] > 0),
    painted.classes[104 * WIDTH + 100],
    match.lettering_px > 500,
  ]).toEqual([0, 1, true]);
});

test('a plan keeps a thin beach with soft edges', async () => {
  const picture = await drawn(ground(`rgb(${SEA})`) + land(`rgb(${GREEN})`, `rgb(${SAND})`, 2));
  const { shape } = planOf(picture, { ...asIs, classes: [OCEAN, LOWLAND, { ...HIGHLAND, rgb: SAND }] });
  const shore = [...shape.classes].filter((index, at) => index > 0 && shape.classes[at + 1] === 0);
  expect(shore.filter((index) => index === 2).length / shore.length).toBeGreaterThan(0.8);
});

test.each([
  ['parted where they do not match', 2, (x, y) => (x < 60 && y < 60) || (x > 140 && y > 40)],
  [
    'parted, though a ring at the pole stays whole',
    3,
    (x, y) => y > 90 || (x < 60 && y < 50) || (x > 140 && y > 20 && y < 70),
  ],
  ['joined where they nearly do', 1, (x, y) => y > 10 && ((x < 60 && y < 80) || (x > 140 && y < 85))],
])('lands that run off opposite edges are %s', (_, landmasses, isLand) => {
  const { shape } = planOf(paint(200, 100, (x, y) => (isLand(x, y) ? GREEN : SEA)));
  expect(shape.regions.reduce((sum, region) => sum + region.landmasses, 0)).toBe(landmasses);
  expect(shape.classes[95 * 200] === shape.classes[95 * 200 + 100] || landmasses < 3).toBe(true);
});
