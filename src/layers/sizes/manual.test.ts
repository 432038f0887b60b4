import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOON, projectOf, terrainOf } from '../../../test/support/sites.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { Catalogue, indexed as indexedArrays } from '../../terrain/features/catalogue.ts';
import { DIAMETER, FeatureTable, ID, MAP } from '../../terrain/features/table.ts';

const configOf = (path, body) => ({ body, layers: [{ type: 'craters', generate: false, manual_file: path }] });

async function read(text, { path = 'c.csv', body = { type: 'plane' } } = {}) {
  const terrain = await terrainOf(configOf(path, body), { [path]: Buffer.from(text) });
  const window =
    body === MOON ? { minX: -180, maxX: 180, minY: -90, maxY: 90 } : { minX: -2e3, maxX: 2e3, minY: -99, maxY: 99 };
  const craters = terrain.features('craters', window, 0.01).sort((a, b) => a.y - b.y);
  return craters.map(({ x, y, diameter, age_gyr }) => [x, y, diameter, age_gyr]);
}

const CLEAN = [
  [1234.5, -2.25, 500, 0.5],
  [-7, 30, 1250, 0],
];

test.each(
  Object.entries({
    clean: 'x,y,diameter,age_gyr\n1234.5,-2.25,500,0.5\n-7,30,1250,0\n',
    'semicolons and decimal commas': 'x;y;diameter;age_gyr\r\n1.234,5;-2,25;500;0,5\r\n-7;30;1.250;\r\n',
    'thousands before the mark is known': 'y;x;diameter;age_gyr\n30;-7;1.250;0\n-2,25;1234,5;500;0,5',
    'quoted thousands': 'x,y,diameter,age_gyr\n"1,234.5",−2.25,500,0.5\n-7,30,"1,250",NA\n',
    'titles, blanks, a mark and other case':
      '\ufeffSurvey "A, x and y\n,,\n X , Y ,Diameter (km),AGE [Ma],\n\n1234.5, -2.25,.5,500,\n,,,\n# lost\n-7,30,1.25,0,',
    'tabs, radii and other columns':
      'name\tage_gyr\tradius_m\teasting\tnorthing\r"a\nb"\t0.5\t250\t1234.5\t-2.25\rc\t0\t625\t-7\t30\r',
    'both kinds of coordinate': 'lon,lat,x_km,y,diameterKm,age_ga\n1,2,1.2345,-2.25,0.5,0.5\n1,2,-0.007,30,1.25,0',
    JSON: '{"craters": [{"x": 1234.5, "y": -2.25, "diameter": 500, "age_gyr": 0.5}, // old\n{"Y": "30", "X": -7, "diameter_km": 1.25},]}',
  }),
)('%s', async (_name, text) => expect(await read(text)).toEqual(CLEAN));

test("Robbins's columns are read on the Moon, with longitudes from 0 to 360", async () => {
  const text =
    'CRATER_ID,LAT_CIRC_IMG,LON_CIRC_IMG,LAT_ELLI_IMG,DIAM_CIRC_IMG,DIAM_CIRC_SD_IMG\n00-1-01,-19.5,264.5,-19,2.5,0.1';
  expect(await read(text, { body: MOON })).toEqual([[-95.5, -19.5, 2500, 0]]);
});

test.each([
  ['Title\n\nx,y,diameter\n1,2,3\n\n1,two,3', 'c.csv:6: y must be a number, not "two"'],
  ['x,y,diameter,note\n1,2,3,"a\nb"\n1,2,-3,', 'c.csv:4: diameter: must be above 0, not -3'],
  ['x,y,diameter\n1,2', 'c.csv:2: diameter has no value'],
  ['x,y,diameter\n1,5,2,5,3', 'c.csv:2: has 5 values under 3 headers'],
  ['x,y,diameter\n1,2,"3\n4,5,6', 'c.csv:2: a quote is not closed'],
  ['x;y;diameter\n1;2;1,250', 'c.csv:2: diameter "1,250" could be 1250 or 1.25'],
  ['x;y;diameter\n1,5;2;3\n1.5;2;3', 'c.csv:3: "1.5" and "1,5" on line 2 have different decimal marks'],
  ['x,y,diameter,radius\n1,2,3,4', 'c.csv:2: two columns both give diameter, as 3 m and 8 m'],
  ['x,y,diameter_px\n1,2,3', 'c.csv:1: no column gives diameter'],
  ['x,y,diameter,age\n1,2,3,4', 'c.csv:1: "age" has no known unit'],
  ['lon,lat,diameter\n1,2,3', 'c.csv:1: "lon" is in degrees, but places on this body are in metres'],
  ['1,2,3\n4,5,6', 'c.csv: has no header row'],
  ['{"boulders": []}', 'c.csv: must hold a list, or {"craters": [...]}'],
  [
    '{"craters": [\n{"x": 1, "y": 2, "diameter": 3},\n{"x": 1, "y": 2, "diameter": 0}]}',
    'c.csv:3: diameter: must be above 0',
  ],
])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(`layers[0].manual_file: ${message}`));

test('a damaged catalogue gives finite craters or a refusal that names it', async () => {
  const texts = [
    'x;y;diameter_km;age_gyr\r\n1.234,5;-2,25;0,5;"0,5"\r\n-7;30;1,25;\r\n',
    '{"craters": [{"x": 1234.5, "y": -2.25, "diameter": 500}, {"x": -7, "y": "30", "radius": 2e2}]}',
  ];
  const edits = fc.array(
    fc.tuple(fc.nat(99), fc.nat(3), fc.constantFrom('', ...'\n\t",;.-e9[]{}:x\0', 'null', 'e999')),
    { maxLength: 4 },
  );
  const damaged = (text, [at, cut, put]) =>
    text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
  const property = fc.asyncProperty(fc.constantFrom(...texts), edits, async (text, changes) => {
    const outcome = await read(changes.reduce(damaged, text)).catch((error) => error);
    if (outcome instanceof Error) expect(`${outcome.name} ${outcome.message}`).toMatch(/^InputError .*c\.csv/);
    else expect(outcome.flat().every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { numRuns: 300 });
});

test('a latitude past the pole is named by its line, and an empty catalogue earns a warning', async () => {
  await expect(read('lon,lat,diameter\n10,100,5', { body: MOON })).rejects.toThrow('c.csv:2: y: is a latitude');
  const warnings = [];
  await projectOf(configOf('c.csv'), { 'c.csv': Buffer.from('x,y,diameter\n') }, (text) => warnings.push(text));
  expect(warnings).toEqual(['c.csv lists no craters']);
});

test('a list that we wrote gives the same ground when it is read back', async () => {
  const region = { width: 40, height: 40, pixel_size: 1 };
  const outputs = ['c.csv', 'c.json'].map((path) => ({ type: 'crater_list', path, region }));
  const config = { schema_version: 1, layers: [{ type: 'craters', min_diameter: 2, max_diameter: 30 }], outputs };
  const { terrane, write } = workspace({ 'first.json': config });
  expect(terrane(['first.json']).status).toBe(0);
  const heights = (file) => terrane(['sample', file, '--spacing', '1'], '0 0\n7 -11\n-15 3\n').stdout;
  const expected = heights('first.json');
  expect(expected).toMatch(/\d\.\d/);
  for (const { path } of outputs)
    expect(heights(write('again.json', { schema_version: 1, ...configOf(path) }))).toBe(expected);
});

test('the index finds exactly what a scan does', () => {
  const coordinate = fc.integer({ min: -40, max: 40 });
  const row = fc.tuple(coordinate, coordinate, fc.nat(2), fc.integer({ min: 1, max: 6 }));
  const property = fc.property(fc.array(row, { maxLength: 400, size: 'max' }), row, (rows, [x, y, z, radius]) => {
    const all = new FeatureTable(7);
    for (const [id, values] of rows.entries()) {
      const at = all.add();
      all.values.set(values.slice(0, 3), at + MAP);
      all.values[at + DIAMETER] = values[3];
      all.values[at + ID] = id;
    }
    const search = { disc: { x, y, z, radius: 3 * radius }, aboveM: 1, reachPerDiameter: 1 };
    const [indexed, scanned] = [new FeatureTable(7), new FeatureTable(7)];
    new Catalogue(indexedArrays(all), all.stride).search(search, indexed);
    scanned.collect(all, search);
    const ids = ({ count, values }) => Array.from({ length: count }, (_, i) => values[7 * i + ID]).sort();
    expect(ids(indexed)).toEqual(ids(scanned));
  });
  fc.assert(property, { numRuns: 40 });
});
