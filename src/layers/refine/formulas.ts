/** Pieces of stencil formulas. Heights are in cells of the level being made, so differences are slopes. */
import { coarser, finer, type Step, same } from '../../core/kernels/stencil/plan.ts';

/** Every recipe for a level reads these from its parent and writes them for its child. */
export const PLANES = [
  'z',
  // The local RMS of `bend`.
  'rough',
  // The cells that drain through each, counting those far upstream for less.
  'area',
  // The metres that gullies have cut, over all levels so far.
  'wear',
] as const;

export const SIDES = ['1, 0', '-1, 0', '0, 1', '0, -1'];
export const CORNERS = ['1, 1', '-1, 1', '1, -1', '-1, -1'];

export const sumOver = (offsets: string[], term: (at: string) => string): string =>
  `(${offsets.map(term).join(' + ')})`;
const sumOf = (plane: string, offsets: string[]) => sumOver(offsets, (at) => `${plane}[${at}]`);

/** Weights of 1, 2, 1 each way, so many cells apart. A plane that is already smooth can be blurred widely by few. */
export function blur(plane: string, apart = 1): string {
  const sumAt = (offsets: string[]) => sumOver(offsets, (at) => `${plane}[${at.replaceAll('1', `${apart}`)}]`);
  return `(0.25 * ${plane} + 0.125 * ${sumAt(SIDES)} + 0.0625 * ${sumAt(CORNERS)})`;
}

export const blurred = (...planes: string[]): Step => same(planes.map((each) => `${each} = ${blur(each)}`).join('\n'));

/** How far a cell stands above the mean of its four neighbours. Taken twice it is `bend`, which slopes and bowls lack. */
export const bulge = (plane: string): string => `(${plane} - 0.25 * ${sumOf(plane, SIDES)})`;

/** The RMS gradient toward the four neighbours, which unlike a central difference does not vanish on a crest. */
export const steepness = (plane: string): string =>
  `sqrt(0.5 * ${sumOver(SIDES, (at) => `square(${plane}[${at}] - ${plane})`)})`;

/** Names the gradient (gx, gy) and the second derivatives (xx, yy, xy) of a plane. */
export const derivatives = (z: string): string => `
  let gx = 0.5 * (${z}[1, 0] - ${z}[-1, 0])
  let gy = 0.5 * (${z}[0, 1] - ${z}[0, -1])
  let xx = (${z}[1, 0] - ${z}) + (${z}[-1, 0] - ${z})
  let yy = (${z}[0, 1] - ${z}) + (${z}[0, -1] - ${z})
  let xy = 0.25 * ((${z}[1, 1] - ${z}[1, -1]) + (${z}[-1, -1] - ${z}[-1, 1]))`;

/** For a `coarser` step. */
export const mean = (plane: string): string => `0.25 * ${sumOf(plane, ['0, 0', '1, 0', '0, 1', '1, 1'])}`;

/** For a `finer` step: bilinear. */
export const spread = (plane: string): string =>
  `(0.5625 * ${plane} + 0.1875 * (${plane}[1, 0] + ${plane}[0, 1]) + 0.0625 * ${plane}[1, 1])`;

const quarticTilt = (at: (by: number) => string) =>
  `0.171875 * (${at(1)} - ${at(-1)}) - 0.0234375 * (${at(2)} - ${at(-2)})`;

/**
 * Makes z on the finer grid from `parent`. Along an axis, the quartic that has the means of five cells has the mean
 * c ± (22 (c₁ − c₋₁) − 3 (c₂ − c₋₂)) / 128 over each half of the middle one (Donoho 1993).
 */
export const ENLARGE: Step[] = [
  same(`
    tiltAcross = ${quarticTilt((by) => `parent[${by}, 0]`)}
    tiltDown = ${quarticTilt((by) => `parent[0, ${by}]`)}`),
  same('twist = 0.14 * (tiltAcross[0, 1] - tiltAcross[0, -1])'),
  finer('z = parent + rightward * tiltAcross + downward * (tiltDown + rightward * twist)'),
];

/**
 * Moves z back toward the parent's means over cells `depth` levels up, by a smooth ground. Holding them exactly would
 * print that grid.
 */
export const tie = (share: string, depth = 1): Step[] => [
  coarser(`made = ${mean('z')}`),
  same('error = parent - made'),
  ...times(depth - 1, coarser(`error = ${mean('error')}`)),
  same(`error = ${share} * (error + 1.4 * (error - ${blur('error')}))`),
  ...times(depth, finer(`error = ${spread('error')}`)),
  same(`z = z + mix(error, ${blur('error')}, 0.3)`),
];

/** Noise of about four cells' wavelength, the same in all directions, which leaves the parent's means nearly alone. */
export const octaveOfNoise = (name: string, draw: string): Step[] => [
  same(`${name} = ${draw}`),
  same(`${name} = mix(${blur(name)}, ${name}, 0.2)`),
  same(`${name} = ${name} - ${blur(name)}`),
];

/** The lowest of the eight neighbours. */
export const lowest = (plane: string): string =>
  `min(${[...SIDES, ...CORNERS].map((at) => `${plane}[${at}]`).join(', ')})`;

/** A little under 1/√2, at which gullies would favour the diagonals. */
const DIAGONAL = 0.675;
/** Area shrinks by this for each cell that it moves, so that a few rounds settle it. */
export const KEPT_AREA = 0.95;

/** Sums slope⁴ toward the eight neighbours (Holmgren 1994), each times a factor. `fall` is the drop in height. */
function routed(fall: (at: string) => string, factor = (_at: string) => ''): string {
  const weight = (at: string) => `${factor(at)}square(square(max(${fall(at)}, 0)))`;
  return `(${sumOver(SIDES, weight)} + ${(DIAGONAL ** 2) ** 2} * ${sumOver(CORNERS, weight)})`;
}

/** What a cell's area is divided by to share it among lower neighbours. */
export const outflow = (z: string): string => `(${routed((at) => `${z} - ${z}[${at}]`)} + 1e-24)`;

/** The area that arrives from neighbours, where `share` is their area over their `outflow`. */
export const inflow = (z: string): string =>
  routed(
    (at) => `${z}[${at}] - ${z}`,
    (at) => `share[${at}] * `,
  );

export const times = (count: number, ...steps: Step[]): Step[] => Array.from({ length: count }, () => steps).flat();

/**
 * Each round passes `area` one cell on, and then runs `change`, which writes `trial` and may read its `fall`. Area moves
 * over the ground of the round before, so that a round reaches only one cell. Its two sums are quicker apart.
 */
export const flowing = (rounds: number, change: string, keptArea = KEPT_AREA): Step[] => [
  same(`total = ${outflow('trial')}`),
  ...Array.from({ length: rounds }, (_, round) => [
    same(round === 0 ? 'share = area / total\n routed = trial' : ''),
    same(`area = 1 + ${keptArea} * ${inflow('routed')}`),
    same(round === 0 || round === rounds - 1 ? '' : `total = ${outflow('trial')}`),
    same(`let fall = sqrt(sqrt(total))\n share = area / total\n routed = trial\n ${change}`),
  ]).flat(),
];

/** Lowers `trial` by stream power, `rate` × √area × slope. */
export const erode = (rounds: number, rate: number): Step[] =>
  flowing(
    rounds,
    `// Streams cut a little faster than they fall, but never into a pit.
    let drop = min(mix(fall, steep, floorCut), 2 * fall)
    trial = trial - drop * min(${rate} * sqrt(area), 0.7)`,
  );
