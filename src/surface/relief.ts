/** The lie of the ground under each sample of a batch. */
import type { Ground } from '../terrain/ground.ts';
import type { Samples } from '../terrain/samples.ts';
import { Surroundings } from '../terrain/surroundings.ts';
import { slopesOn } from './hillshade.ts';

/** It lies in kernel memory. */
export interface Relief {
  /** The size of the gradient. */
  readonly gradients: Float32Array;
  /** How far the mean of the ground a sample away lies above each, over that distance. */
  readonly bends: Float32Array;
}

/** From the samples' own neighbours, in rows of `width`. Steps need be neither equal nor square to each other. */
export function reliefOnLattice(samples: Samples, heightsM: Float64Array, width: number): Relief {
  const { count, spacingM, positionAxes, scratch } = samples;
  const { east: along, north: up, bend } = slopesOn(scratch, heightsM, width, spacingM);
  const gradients = scratch.array(Float32Array, count);
  if (positionAxes) {
    const [perX, perY] = [positionAxes.xs, positionAxes.ys].map((axis) => spacingM / (axis[1] - axis[0]) || 0);
    for (let i = 0; i < count; i++) gradients[i] = Math.sqrt((along[i] * perX) ** 2 + (up[i] * perY) ** 2);
    return { gradients, bends: bend };
  }
  const { x, y, z = scratch.array(Float64Array, count).fill(0) } = samples.positions;
  for (let i = 0; i < count; i++) {
    const right = (i + 1) % width === 0 ? i : i + 1;
    const above = i < width ? i : i - width;
    const [ax, ay, az] = [x[right] - x[right - 1], y[right] - y[right - 1], z[right] - z[right - 1]];
    const [bx, by, bz] = [x[above] - x[above + width], y[above] - y[above + width], z[above] - z[above + width]];
    const [aa, ab, bb] = [ax * ax + ay * ay + az * az, ax * bx + ay * by + az * bz, bx * bx + by * by + bz * bz];
    // With rises p and q over steps a and b, |gradient|² = (p² b·b − 2 p q a·b + q² a·a) / |a × b|².
    const square = (along[i] ** 2 * bb - 2 * along[i] * up[i] * ab + up[i] ** 2 * aa) / (aa * bb - ab * ab);
    gradients[i] = square < Infinity ? spacingM * Math.sqrt(square) : 0;
  }
  return { gradients, bends: bend };
}

/** For samples that form no lattice: from the ground remembered at their spacing. */
export function reliefAtPoints(samples: Samples, ground: Ground): Relief {
  const { count, spacingM, scratch } = samples;
  const [gradients, bends] = [0, 0].map(() => scratch.array(Float32Array, count));
  scratch.scoped(() => {
    const [around, heights] = [new Surroundings(samples), ground.cached(spacingM)];
    const [here, east, west, north, south] = [
      [0, 0],
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ].map(([eastward, northward]) => {
      const heightsM = scratch.array(Float64Array, count);
      around.read(heights, eastward * spacingM, northward * spacingM, heightsM);
      return heightsM;
    });
    for (let i = 0; i < count; i++) {
      gradients[i] = Math.sqrt((east[i] - west[i]) ** 2 + (north[i] - south[i]) ** 2) / (2 * spacingM);
      bends[i] = ((east[i] + west[i] + north[i] + south[i]) / 4 - here[i]) / spacingM;
    }
  });
  return { gradients, bends };
}
