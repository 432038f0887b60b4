/** Settlements take the best sites by rivers, level ground and the sea, largest first. */

import { smoothstep, wrap } from '../../../core/math/curves.ts';
import { mix, stream, uniform } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { MinHeap } from '../../../processes/drainage/heap.ts';
import { blockAt } from '../../shape/blocks.ts';
import { measurePiece, piecesOf, type Run } from '../pieces.ts';
import { centreOf, eastOf } from '../polyline.ts';
import { type Country, eachWithin, type Wanted } from './country.ts';
import { slopeDegrees } from './relief.ts';

/** In pixels. */
export interface Settlement {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  readonly spacing: number;
}

const USUAL_COUNT = 10;
const USUAL_SPACING_SHARE = 0.03;
/** A settlement's usual area, over the least that is listed. */
const AREA_OVER_LEAST = 4;
const LEAST_USUAL_PX = 6;
/** No part of a settlement lies more radii than this from where it began. */
const REACH_RADII = 2;

/** As shares of the circumference: how far a river or the sea is felt, and the land that feeds a place. */
const WATER_REACH = 0.002;
const HINTERLAND_REACH = 0.015;
const GENTLE_DEG = 4;

/** For each block, how good a site it is. The seed has a say, so that each draft differs. */
function siteScores(country: Country): Float32Array {
  const { blocks, landPx, blockRivers, blockSlopesDeg, pixelM, width } = country;
  const waterM = WATER_REACH * width * pixelM;
  const rivers = country.spread((block) => blockRivers[block] ** 2, waterM / 2);
  const slopesDeg = country.spread((block) => blockSlopesDeg[block], waterM / 2);
  const hinterland = country.spread(() => 1, HINTERLAND_REACH * width * pixelM);
  const scores = country.noise('sites', 12 * waterM, 2, 0.7);
  let mostRiver = 1;
  for (let block = 0; block < rivers.length; block++) if (rivers[block] > mostRiver) mostRiver = rivers[block];
  for (let block = 0; block < scores.length; block++) {
    const luck = scores[block];
    scores[block] = 0;
    if (landPx[block] === 0) continue;
    const river = Math.sqrt(Math.abs(rivers[block]) / mostRiver);
    const sea = Math.exp((-blocks.inlandPx[block] * pixelM) / (2 * waterM));
    const steepness = slopesDeg[block] / GENTLE_DEG;
    const fed = smoothstep(1.5 * Math.sqrt(hinterland[block]));
    scores[block] = ((fed * (0.15 + river + 0.3 * sea)) / (1 + steepness * steepness)) * Math.exp(0.25 * luck);
  }
  return scores;
}

/** Spreads from a pixel over blank, suitable ground: further along some bearings than others, and less up slopes. */
function grow(country: Country, start: number, radius: number, areaPx: number, isOpen: (pixel: number) => boolean) {
  const { width, height, relief } = country;
  const [startX, startY] = centreOf(start, width);
  const hash = mix(stream(country.seed, 'outline'), start);
  const lobes = [2, 3, 4, 5, 7, 9, 13].map((turns) => ({
    turns,
    depth: (0.45 * uniform(mix(hash, turns))) / power(turns, 0.8),
    phase: 2 * Math.PI * uniform(mix(hash, -turns)),
  }));
  const [edge, seen, pixels] = [new MinHeap(), new Set([start]), [] as number[]];
  edge.push(start, 0);
  while (edge.size > 0 && pixels.length < areaPx) {
    const pixel = edge.pop();
    pixels.push(pixel);
    const [x, y] = centreOf(pixel, width);
    for (const [nextX, nextY] of [
      [x + 1, y],
      [x - 1, y],
      [x, y + 1],
      [x, y - 1],
    ]) {
      const next = Math.floor(nextY) * width + wrap(Math.floor(nextX), width);
      if (nextY < 0 || nextY > height || seen.has(next) || !isOpen(next)) continue;
      seen.add(next);
      const [east, south] = [eastOf(nextX, startX, width), nextY - startY];
      const [distance, bearing] = [Math.hypot(east, south), Math.atan2(south, east)];
      if (distance > REACH_RADII * radius + 1) continue;
      const bulge = lobes.reduce((sum, { turns, depth, phase }) => sum + depth * Math.cos(turns * bearing + phase), 0);
      edge.push(next, distance * Math.exp(-bulge) * (1 + slopeDegrees(relief.slopes[next]) / 25));
    }
  }
  return pixels;
}

function sizeOf({ generate, leastPx }: Wanted, { width, pixelM }: Country) {
  const usualPx = AREA_OVER_LEAST * Math.max(leastPx, LEAST_USUAL_PX);
  const areaPx = Math.max(1, leastPx, generate.radius_m ? Math.PI * (generate.radius_m / pixelM) ** 2 : usualPx);
  const spacing =
    generate.min_spacing_km === null ? USUAL_SPACING_SHARE * width : (1000 * generate.min_spacing_km) / pixelM;
  return { areaPx, radius: Math.sqrt(areaPx / Math.PI), spacing };
}

/** Adds up to `count` settlements of one mark to the sheet and to `all`, and returns how many. */
function placeSome(country: Country, wanted: Wanted, count: number, scores: Float32Array, all: Settlement[]): number {
  const { blocks, width, marks } = country;
  const { areaPx, radius, spacing } = sizeOf(wanted, country);
  const suits = country.suits(wanted.generate);
  const isOpen = (pixel: number) => marks[pixel] === 0 && suits(pixel);
  const [isNear, isTried] = [0, 1].map(() => new Uint8Array(scores.length));
  const keepAway = (other: Settlement) => {
    const apart = Math.max(spacing, other.spacing, REACH_RADII * (radius + other.radius) + 4);
    // With half a block's diagonal to spare, all of any other block is far enough.
    const reach = apart * Math.max(blocks.perPxX, blocks.perPxY) + Math.SQRT1_2;
    eachWithin(blocks, other.x * blocks.perPxX, other.y * blocks.perPxY, reach, (block) => {
      isNear[block] = 1;
    });
  };
  all.forEach(keepAway);
  const best = new MinHeap();
  for (let block = 0; block < scores.length; block++)
    if (scores[block] > 0 && !isNear[block]) best.push(block, -scores[block]);

  let placed = 0;
  while (placed < count && best.size > 0) {
    const block = best.pop();
    if (isNear[block] || isTried[block]) continue;
    const [blockX, blockY] = centreOf(block, blocks.width);
    const start = Math.floor(blockY / blocks.perPxY) * width + Math.floor(blockX / blocks.perPxX);
    if (!isOpen(start)) continue;
    const pixels = grow(country, start, radius, areaPx, isOpen).sort((a, b) => a - b);
    for (const pixel of pixels) isTried[country.blockOf(pixel)] = 1;
    if (pixels.length < areaPx) continue;
    const runs = pixels.map((pixel): Run => [pixel % width, (pixel % width) + 1, Math.floor(pixel / width)]);
    const { x, y } = measurePiece({ areaPx: pixels.length, runs }, width);
    if (isNear[blockAt(blocks, x, y)]) continue;
    for (const pixel of pixels) country.put(pixel, wanted.index);
    all.push({ x, y, radius, spacing });
    keepAway(all[all.length - 1]);
    placed++;
  }
  return placed;
}

/** Those already painted count, and keep the new ones at a distance. */
export function placeSettlements(country: Country, marks: readonly Wanted[]) {
  const painted = marks.map((wanted) =>
    country.plan.markTallies[wanted.index - 1].pieces === 0
      ? []
      : piecesOf(country, wanted.index, wanted.leastPx).map((piece) => ({
          ...sizeOf(wanted, country),
          ...measurePiece(piece, country.width),
          radius: Math.sqrt(piece.areaPx / Math.PI),
        })),
  );
  const all: Settlement[] = painted.flat();
  let scores: Float32Array | undefined;
  const outcomes = marks
    .map((wanted, at) => ({ wanted, found: painted[at].length }))
    .sort((a, b) => sizeOf(b.wanted, country).areaPx - sizeOf(a.wanted, country).areaPx)
    .map(({ wanted, found }) => {
      const asked = wanted.generate.count ?? USUAL_COUNT;
      let placed = 0;
      if (asked > found) {
        scores ??= siteScores(country);
        placed = placeSome(country, wanted, asked - found, scores, all);
      }
      return { index: wanted.index, kind: 'settlement' as const, asked, found, placed };
    });
  return { all, outcomes };
}
