/** Small lands for the whole-map processes, made without a painting. */

import { emptyPlanet } from '../../src/painting/bake/planet.ts';
import { solvePlanet } from '../../src/painting/bake/solve.ts';
import { coarsened } from '../../src/painting/shape/grid.ts';
import { sketched } from '../../src/painting/sketch/sketch.ts';
import { flood } from '../../src/processes/drainage/flood.ts';
import { emptyLand } from '../../src/processes/land.ts';
import { alone, tilesOf } from '../../src/processes/process.ts';

/** A round island with bays and headlands. Places are shares of the world's width and height. */
export function isLobedIsland(x, y) {
  const angle = Math.atan2(y - 0.5, x - 0.5);
  const radius = 0.42 + 0.035 * Math.sin(3 * angle + 1) + 0.025 * Math.sin(5 * angle) + 0.012 * Math.sin(13 * angle);
  return Math.hypot(x - 0.5, y - 0.5) < radius;
}

export const gridOf = (width, height = width, cellM = 10, shape = 'flat') => ({ width, height, cellM, shape });

/** A land whose heights are `heightAt(column, row)`. */
export function landOf(grid, heightAt) {
  const land = emptyLand(grid);
  land.heightsM.set(land.heightsM.map((_, cell) => heightAt(cell % grid.width, Math.floor(cell / grid.width))));
  return land;
}

export const siteOf = ({ grid }) => ({ tiles: tilesOf(grid), crew: alone });

/** One rock that rises evenly, under a manifest's default law. */
export function settingOf(grid, { isLand = isLobedIsland, upliftMmYr = 0.25, limit = 0.7, seed = 1, ...law } = {}) {
  const { width, height } = grid;
  const values = Uint8Array.from({ length: width * height }, (_, cell) =>
    Number(isLand(((cell % width) + 0.5) / width, (Math.floor(cell / width) + 0.5) / height)),
  );
  const [rate, limits, runoff] = [upliftMmYr / 1000, limit, 1].map((value) => Float32Array.of(value));
  return {
    seed,
    law: { k: 5e-5, m: 0.5, n: 1, diffusivityM2PerYr: 0.02, criticalAreaM2: 0, ...law },
    geology: { width: 1, height: 1, upliftMPerYr: rate, ratesMPerYr: rate, limits, runoff },
    classes: { width, height, values },
    kinds: Uint8Array.of(0, 1),
    courses: new Float32Array(),
  };
}

/** A plan's planet, solved in memory on cells so many times its own. */
export async function solved(given, { coarsening = 1, coast = false, solver = 'multigrid', steps = 1000 } = {}) {
  const plan = sketched(given);
  const grid = coarsened(plan.grid, coarsening);
  const planet = emptyPlanet(grid);
  return {
    ...planet,
    ...(await solvePlanet(plan, planet, { method: { grid, solver, steps }, coast, mapFactor: 1 }, alone)),
    plan,
  };
}

/** The cells above 0 that have no lower neighbour, away from any edge of the world. It reads the heights alone. */
export function pitsOf({ grid: { width, height, shape }, heightsM, lakeLevelsM }) {
  const isPit = (cell) => {
    const x = cell % width;
    if (heightsM[cell] <= 0 || lakeLevelsM?.[cell] || (shape === 'flat' && (x === 0 || x === width - 1))) return false;
    for (let around = 0; around < 9; around++) {
      const next = cell - x + (Math.floor(around / 3) - 1) * width + ((x + (around % 3) - 1 + width) % width);
      if (heightsM[next] < heightsM[cell]) return false;
    }
    return true;
  };
  return [...heightsM.keys()].filter((cell) => cell >= width && cell < width * (height - 1) && isPit(cell));
}

export const sumOf = (values, term = (value) => value) => values.reduce((sum, value, at) => sum + term(value, at), 0);
export const highestOf = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);
export const meanOfLand = (heightsM) => sumOf(heightsM, (z) => Math.max(z, 0)) / sumOf(heightsM, (z) => Number(z > 0));

/** Of a coarse land with the means of a finer one's cells, over the coarse one's land. */
export function correlation(coarse, fine) {
  const factor = fine.grid.width / coarse.grid.width;
  const means = new Float64Array(coarse.heightsM.length);
  for (const [cell, heightM] of fine.heightsM.entries()) {
    const row = Math.floor(cell / fine.grid.width / factor);
    means[row * coarse.grid.width + Math.floor((cell % fine.grid.width) / factor)] +=
      Math.max(heightM, 0) / factor ** 2;
  }
  const [a, b] = [coarse.heightsM, means].map((values) => {
    const own = values.filter((_, cell) => coarse.heightsM[cell] > 0);
    const mean = sumOf(own) / own.length;
    return own.map((value) => value - mean);
  });
  const dot = (left, right) => sumOf(left, (value, at) => value * right[at]);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The water that a square of heights would hold, as a sum of depths. */
export function pondedOf(heights) {
  const side = Math.sqrt(heights.length);
  const lattice = {
    nodeCount: side * side,
    neighbours(node, out) {
      const around = [-1, 0, 1].flatMap((j) => [-1, 0, 1].map((i) => node + j * side + i));
      const inside = around.filter(
        (other) => other !== node && other >= 0 && other < side * side && Math.abs((other % side) - (node % side)) < 2,
      );
      out.set(inside);
      return inside.length;
    },
  };
  const isEdge = (node) => node < side || node >= side * (side - 1) || (node + 1) % side < 2;
  return sumOf(flood(lattice, heights, isEdge).levelsM, (levelM, at) => levelM - heights[at]);
}
