/**
 * The structure function of Perlin noise, Φ(l) = ⟨(N(p + l) − N(p))²⟩, over positions and directions, for a lag l in
 * cells. Gradients at different lattice points are independent, so the noise's autocorrelation is a sum of products
 * of one-dimensional integrals, and Φ follows exactly, with no sampling.
 */
import { smootherstep } from '../../core/math/curves.ts';

const STEPS = 48;
const DIRECTIONS = { 2: 6, 3: 24 };

/** A lattice point's weight at an offset along one axis. */
const weight = (offset: number): number => 1 - smootherstep(Math.abs(offset));

/** ∫ w(x) w(x + s) dx and ∫ x w(x) (x + s) w(x + s) dx. */
function overlaps(shift: number): [number, number] {
  let [plain, ramped] = [0, 0];
  for (let step = 0.5; step < STEPS; step++) {
    const x = (2 * step) / STEPS - 1;
    const product = weight(x) * weight(x + shift);
    plain += product;
    ramped += product * x * (x + shift);
  }
  return [(2 * plain) / STEPS, (2 * ramped) / STEPS];
}

/** ⟨N(p) N(p + lag)⟩. Gradients have length √2, so a variance of 2 / dimensions along each axis. */
function autocorrelation(lag: number[]): number {
  const axes = lag.map(overlaps);
  const terms = axes.map((_, ramp) =>
    axes.reduce((product, overlap, axis) => product * overlap[axis === ramp ? 1 : 0], 1),
  );
  return (2 / lag.length) * terms.reduce((sum, term) => sum + term);
}

/** Evenly spread over one quadrant or octant, which by symmetry stands for all. */
function direction(index: number, count: number, dimensions: number): number[] {
  const share = (index + 0.5) / count;
  if (dimensions === 2) return [Math.cos((share * Math.PI) / 2), Math.sin((share * Math.PI) / 2)];
  const angle = (((index + 0.5) * 0.618034) % 1) * (Math.PI / 2);
  const ring = Math.sqrt(1 - share * share);
  return [ring * Math.cos(angle), ring * Math.sin(angle), share];
}

/** Below this lag Φ is a parabola, and the difference of two autocorrelations would be mostly rounding. */
const SHORTEST_LAG = 1 / 64;
/** Points this far apart share no gradient. */
const LONGEST_LAG = 4;

export function perlinStructure(lagCells: number, dimensions: 2 | 3): number {
  if (lagCells < SHORTEST_LAG) return perlinStructure(SHORTEST_LAG, dimensions) * (lagCells / SHORTEST_LAG) ** 2;
  const variance = autocorrelation(new Array(dimensions).fill(0));
  const count = lagCells >= LONGEST_LAG ? 0 : DIRECTIONS[dimensions];
  let correlation = 0;
  for (let index = 0; index < count; index++) {
    correlation += autocorrelation(direction(index, count, dimensions).map((part) => part * lagCells)) / count;
  }
  return 2 * (variance - correlation);
}
