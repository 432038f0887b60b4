// The library on one thread. Each contender is warmed up first, and then meets ground that it has not seen.
import { readdirSync, readFileSync } from 'node:fs';
import { HAS_LOLA, LANDING_SITE, square } from '../jobs.ts';
import { compare, compareBuilds, OURS, RELEASE, skip, timed, timeProgram } from '../measure.ts';

const MOON = { type: 'sphere', radius: 1_737_400 };
const BODIES = { plane: { type: 'plane' }, sphere: MOON };

const libraryOf = (build: string) => import(`${build}/dist/index.js`);
const open = async (build: string, body: object, layers: object[]) =>
  (await libraryOf(build)).createTerrain({ schema_version: 1, body, layers });

async function timeGrid(build: string, body: object, layers: object[], side: number, spacingM = 1) {
  const terrain = await open(build, body, layers);
  await terrain.grid({ ...square(64, spacingM), centre_x: 3, centre_y: 5 });
  return timed(() => terrain.grid({ ...square(side, spacingM), centre_x: 23, centre_y: 40 }));
}

// Many times over, so that laying out the grid counts for little.
const stack = Array.from({ length: 8 }, (_, seed) => ({ seed, wavelength: 1000, amplitude: 100, octaves: 8 }));
for (const [name, body] of Object.entries(BODIES)) {
  const job = `Noise on a ${name}: 8 octaves, 8 times on 1024²`;
  const noise = (build: string) => timeGrid(build, body, [{ type: 'noise', stack }], 1024);
  await compareBuilds(job, noise);
  // Compiled in the background, V8 sometimes settles on code of half the speed, which would flatter us.
  const args = ['--no-concurrent-recompilation', 'bench/peer-noise.js', name, `${stack.length * 1024 ** 2}`];
  const peer = () => ({ seconds: Number(timeProgram(process.execPath, args).output) });
  await compare(job, () => noise(OURS), 'fastnoise-lite', peer);
}

// A winding track with a point every 2 cm, as a rover at 2 m/s makes at 100 Hz.
const TRACK_JOB = '300,000 lone points along tracks on `landing-site`';
if (HAS_LOLA) {
  await compareBuilds(TRACK_JOB, async (build) => {
    const terrain = await (await libraryOf(build)).loadTerrain(LANDING_SITE);
    const drive = (y: number) => {
      for (let i = 0; i < 1e5; i++) terrain.heightAt(126_510 + 0.0195 * i, y + 40 * Math.sin(i * 1.5e-4), 0.5);
    };
    drive(-91_800);
    return timed(() => [-92_100, -92_400, -92_700].map(drive));
  });
} else {
  skip(TRACK_JOB, '../shared/data');
}

const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };
const stacks = readdirSync(`${RELEASE}/src/layers`, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('cases.json'))
  .map((path) =>
    readFileSync(`${RELEASE}/src/layers/${path}`, 'utf8').replaceAll('"$x"', '23').replaceAll('"$y"', '40'),
  )
  .flatMap((text) => Object.values<object[]>(JSON.parse(text)))
  .filter((layers) => !/\.tif|max_craters/.test(JSON.stringify(layers)));
for (const [name, body] of Object.entries(BODIES)) {
  await compareBuilds(`Layers on a ${name}: ${stacks.length} test stacks, each on 256²`, async (build) => {
    let seconds = 0;
    for (const layers of stacks) seconds += (await timeGrid(build, body, [HILLS, ...layers], 256)).seconds;
    return { seconds };
  });
}

const EARTH = { type: 'sphere', radius: 6_371_000 };
const LAND = { type: 'noise', stack: [{ seed: 3, wavelength: 7e6, amplitude: 9000, octaves: 16, gain: 0.58 }] };
const VALLEYS = { type: 'valleys', sea_level: 300, cell_size: ((Math.PI / 2) * EARTH.radius) / 256 };
await compareBuilds('`valleys` on an Earth: 6 × 256² nodes, then 512² at 10, 100 and 500 m', (build) =>
  timed(async () => {
    const terrain = await open(build, EARTH, [LAND, VALLEYS]);
    for (const cellM of [10, 100, 500]) await terrain.grid({ ...square(512, cellM), centre_x: 0, centre_y: 13 });
  }),
);
