import { upstreamOrder } from '../../processes/drainage/network.ts';
import { blend, brief, indexedMap, WATER, type WorldMap } from './image.ts';
import { hueOf } from './plan-maps.ts';
import type { Survey } from './survey.ts';

/** Basins with less of the land than this share one colour, or every coast would be confetti. */
const LEAST_SHARE = 4e-4;
const SMALL_COLOUR = [168, 168, 160];
const RIVER_COLOUR = [16, 30, 70];
const KEYED = 6;

/** The land that drains to each river's mouth or closed hollow, with the rivers. `receivers` is on the survey's grid. */
export function basinMap({ survey, receivers }: { survey: Survey; receivers: Int32Array }): WorldMap {
  const { water, river, cellM } = survey;
  const order = upstreamOrder(receivers);
  const mouths = Int32Array.from(receivers.keys());
  const cellsTo = new Int32Array(receivers.length);
  for (const cell of order) {
    const next = receivers[cell];
    // Two rivers may enter one cell of the sea, so a basin is known by its last cell of land.
    if (receivers[next] !== next || water[next] < 255) mouths[cell] = mouths[next];
    cellsTo[mouths[cell]]++;
  }
  const largest: number[] = [];
  for (let cell = 0; cell < cellsTo.length; cell++) if (cellsTo[cell] > LEAST_SHARE * order.length) largest.push(cell);
  largest.sort((a, b) => cellsTo[b] - cellsTo[a]);
  const ranks = new Int32Array(receivers.length);
  for (const [rank, mouth] of largest.entries()) ranks[mouth] = rank + 1;

  const fills = [SMALL_COLOUR, ...largest.map((_, rank) => blend(hueOf(rank), SMALL_COLOUR, 0.25))];
  const key = largest
    .slice(0, KEYED)
    .map((mouth, rank) => ({ label: `${brief((cellsTo[mouth] * cellM ** 2) / 1e6)} km²`, rgb: fills[rank + 1] }));
  return indexedMap(
    survey.width,
    [WATER, ...fills.flatMap((rgb) => [0, 0.25, 0.5, 0.75].map((ink) => blend(rgb, RIVER_COLOUR, ink)))],
    mouths.map((mouth, pixel) => (water[pixel] === 255 ? 0 : 1 + 4 * ranks[mouth] + (river[pixel] >> 6))),
    [...key, { label: 'small basins', rgb: SMALL_COLOUR }],
  );
}
