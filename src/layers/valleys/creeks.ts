/**
 * Streams below the lattice (after Gaillard et al. 2019). Each level halves the cell, and a hashed spring in each cell
 * runs to the nearest coarser stream, if that lies below it. So a creek depends only on the coarser levels around it.
 */

import type { Vector } from '../../core/geometry/cube.ts';
import { clamp } from '../../core/math/curves.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import type { Points } from '../../core/math/points.ts';
import type { NodeLattice } from '../../processes/drainage/node-lattice.ts';
import { cellHash, isWithin, jittered } from '../../processes/drainage/survey.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import type { Carved } from './carved.ts';
import {
  ACROSS,
  ALONG,
  AREA,
  GROUND,
  LAKE_LEVEL,
  LAKE_SHARE,
  LENGTH,
  PLAIN,
  SEGMENT,
  START,
  X,
  Y,
  Z,
} from './layout.ts';
import { BLOCK, Level, segmentLayout } from './level.ts';
import { channelOf, type Style } from './rivers.ts';
import { addSegment, between, channelAt, chordSquare, dot, floorAt, minus, scaled, unit, vectorAt } from './segment.ts';

// Lengths are in cells of the creek's own level.
const JITTER = 0.4;
const NEAREST = 0.45;
const FARTHEST = 1.8;
const LONGEST = 2.6;
const SPRING_REACH = 0.4;
const MOUTH_REACH = 0.6;
/** How far downstream a creek joins, over its spring's distance: about 60°, as real junctions are. */
const DRIFT = 0.6;
/** The share of its height above its mouth at which a spring's floor lies. */
const SPRING_HEIGHT = 0.85;
const SAG = 0.5;
/** The area that a creek drains at its spring and at its mouth, in cells. */
const SPRING_AREA = 0.25;
const MOUTH_AREA = 2;

/** What creeks are laid over. */
export interface Coarser {
  readonly levels: readonly Level[];
  /** The ground with those levels carved, in kernel memory. */
  carvedAt(places: Points, spacingM: number): Carved;
}

export function creekLevel(lattice: NodeLattice, coarser: Coarser, style: Style): Level {
  const { body, window } = lattice;
  const depth = coarser.levels.length;
  const cellM = lattice.cellM / 2 ** depth;
  const cells = body.lattice(cellM);
  const seed = mix(style.seed, -depth);
  const placed = new Float64Array(5);
  const marginM = (1.5 * LONGEST + MOUTH_REACH) * cellM;

  return new Level(body, cellM, marginM, segmentLayout(body.meanRadiusM), (face, firstI, firstJ) => {
    const [x, y, hashes]: number[][] = [[], [], []];
    for (let cell = 0; cell < BLOCK * BLOCK; cell++) {
      const [i, j] = [firstI + (cell % BLOCK), firstJ + Math.floor(cell / BLOCK)];
      const hash = cellHash(seed, face, i, j);
      cells.place(face, i + jittered(hash, 0, JITTER), j + jittered(hash, 1, JITTER), placed, 0);
      if (!isWithin(body, window, placed[0], placed[1])) continue;
      x.push(placed[0]);
      y.push(placed[1]);
      hashes.push(hash);
    }
    const records: number[] = [];
    if (hashes.length === 0) return records;
    const springs = body.scratch.scoped(() => {
      const { arrays, order } = coarser.carvedAt({ x: new Float64Array(x), y: new Float64Array(y) }, cellM / 4);
      return Array.from(
        order,
        (given, i): Spring => ({
          position: [arrays[X][i], arrays[Y][i], arrays[Z][i]],
          heightM: arrays[GROUND][i],
          lakeM: arrays[LAKE_SHARE][i] > 0 ? arrays[LAKE_LEVEL][i] : -Infinity,
          hash: hashes[given],
        }),
      );
    });
    cells.place(face, firstI + BLOCK / 2, firstJ + BLOCK / 2, placed, 0);
    const around: Disc = { x: placed[2], y: placed[3], z: placed[4], radius: (0.9 * BLOCK + FARTHEST) * cellM };
    for (const level of coarser.levels) level.gather(around);
    for (const spring of springs) {
      if (!(spring.heightM > Math.max(spring.lakeM, style.seaLevelM ?? -Infinity))) continue;
      addCreek(records, spring, coarser.levels, cellM, style, body);
    }
    return records;
  });
}

interface Spring {
  readonly position: Vector;
  readonly heightM: number;
  /** The level of a lake close by, which the creek must not drain. */
  readonly lakeM: number;
  readonly hash: number;
}

function addCreek(out: number[], spring: Spring, levels: readonly Level[], cellM: number, style: Style, body: Body) {
  const { position, hash } = spring;
  const nearest = nearestSegment(levels, position, FARTHEST * cellM);
  if (!nearest) return;
  const { records, at } = nearest;
  const along = vectorAt(records, at + ALONG);
  const lengthM = records[at + LENGTH];
  const abreast = clamp(dot(minus(position, vectorAt(records, at + START)), along) / lengthM, 0, 1);
  const distanceTo = (point: Vector) => Math.hypot(...minus(point, position));
  const apartM = distanceTo(channelAt(records, at, abreast, body));
  if (apartM < NEAREST * cellM + between(records, at + PLAIN, abreast)) return;

  // Short of the segment's end, where creeks would otherwise all meet.
  const asideM = Math.abs(dot(minus(position, vectorAt(records, at + START)), vectorAt(records, at + ACROSS)));
  const drift = (DRIFT * asideM * (0.3 + 1.4 * uniform(mix(hash, 2)))) / lengthM;
  const t = abreast + (1 - abreast) * Math.tanh(drift / (1 - abreast) || 0);
  const mouth = channelAt(records, at, t, body);
  const mouthM = floorAt(records, at, t);
  if (distanceTo(mouth) > LONGEST * cellM || mouthM >= spring.heightM || mouthM < spring.lakeM) return;

  const areaM2 = Math.min(MOUTH_AREA * cellM * cellM, records[at + AREA]);
  const toward = unit(minus(mouth, position));
  const from = {
    position,
    // A creek starts straight down the valley's side, and turns with the valley as it nears the floor.
    heading: minus(toward, scaled(along, 0.8 * uniform(mix(hash, 3)))),
    floorM: mouthM + SPRING_HEIGHT * (spring.heightM - mouthM),
    reachM: SPRING_REACH * cellM,
    ...channelOf((areaM2 * SPRING_AREA) / MOUTH_AREA, style, SPRING_REACH * cellM),
  };
  const to = {
    position: mouth,
    floorM: mouthM,
    reachM: MOUTH_REACH * cellM,
    ...channelOf(areaM2, style, MOUTH_REACH * cellM),
  };
  addSegment(out, from, to, { hash, meander: style.meander, sag: SAG, areaM2 }, body.meanRadiusM);
}

/** Among the segments that the levels have gathered. */
function nearestSegment(levels: readonly Level[], [x, y, z]: Vector, withinM: number) {
  let least = withinM * withinM;
  let nearest: { records: Float64Array; at: number } | undefined;
  for (const { records, filled } of levels) {
    for (let at = 0; at < filled; at += SEGMENT) {
      const square = chordSquare(records, at, x, y, z);
      if (square >= least) continue;
      least = square;
      nearest = { records, at };
    }
  }
  return nearest;
}
