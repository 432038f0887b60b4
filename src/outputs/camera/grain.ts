import { clamp } from '../../core/math/curves.ts';
import { mix, mixWide } from '../../core/math/hash.ts';

/** In diameters: the coarsest bumps. */
const FIRST_WAVELENGTH = 1 / 5;
const MOST_OCTAVES = 7;
/** Each octave's slope, and its change of brightness. */
const [SLOPE, MOTTLE] = [0.2, 0.1];

/** The texture of a rock's faces: octaves of value noise, fixed to the rock, down to the size of a pixel. */
export class Grain {
  readonly slope = new Float64Array(3);
  /** Multiplies the rock's colour, and is 1 on average. */
  tone = 1;

  /** The point and the pixel's width are in diameters. */
  read(id: number, point: Float64Array, footprint: number): void {
    const { slope } = this;
    slope[0] = slope[1] = slope[2] = 0;
    this.tone = 1;
    for (let octave = 0, wavelength = FIRST_WAVELENGTH; octave < MOST_OCTAVES; octave++, wavelength /= 2.1) {
      const weight = clamp(wavelength / footprint - 1, 0, 1);
      if (weight === 0) return;
      // Each octave's lattice is sheared and shifted, or all would line up along the axes.
      const x = (point[0] + 0.37 * point[1]) / wavelength + 0.31 * octave;
      const y = (point[1] + 0.37 * point[2]) / wavelength + 0.53 * octave;
      const z = (point[2] + 0.37 * point[0]) / wavelength + 0.71 * octave;
      this.add(mixWide(octave, id), x, y, z, weight);
    }
  }

  private add(seed: number, x: number, y: number, z: number, weight: number): void {
    const i = Math.floor(x);
    const j = Math.floor(y);
    const k = Math.floor(z);
    const u = x - i;
    const v = y - j;
    const w = z - k;
    for (let corner = 0; corner < 8; corner++) {
      const a = corner & 1;
      const b = (corner >> 1) & 1;
      const c = corner >> 2;
      const value = (weight * (mix(seed, (i + a) * 1619 + (j + b) * 3_134_137 + (k + c) * 69_713) | 0)) / 2 ** 31;
      const alongX = a ? u : 1 - u;
      const alongY = b ? v : 1 - v;
      const alongZ = c ? w : 1 - w;
      this.tone += MOTTLE * value * alongX * alongY * alongZ;
      this.slope[0] += SLOPE * value * (2 * a - 1) * alongY * alongZ;
      this.slope[1] += SLOPE * value * alongX * (2 * b - 1) * alongZ;
      this.slope[2] += SLOPE * value * alongX * alongY * (2 * c - 1);
    }
  }
}
