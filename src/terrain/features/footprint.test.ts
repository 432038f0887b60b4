import { expect, test } from 'vitest';
import { mix, uniform } from '../../core/math/hash.ts';
import { Frame } from '../bodies/body.ts';
import { ellipsoid } from '../bodies/figures.ts';
import { Globe } from '../bodies/globe.ts';
import { Plane } from '../bodies/plane.ts';
import { Samples } from '../samples.ts';
import { Footprint } from './footprint.ts';

// Crowded toward one corner, with every seventh point in the same place.
const drawn = (stream) => new Float64Array(3000).map((_, i) => (i % 7 ? 80 * uniform(mix(stream, i)) ** 3 : 5));

test.each([
  ['a plane', new Plane()],
  ['an ellipsoid', new Globe(ellipsoid(80, 60, 45))],
])('patches on %s hold their points, and together gather each within reach once', (_, body) => {
  const [x, y] = [drawn(1), drawn(2)];
  const [frame, place] = [new Frame(), new Float64Array(5)];
  const { scratch } = body;
  body.setFrame(6, 4, frame);
  const expected = [...x.keys()].filter((i) => body.distanceM(6, 4, x[i], y[i]) <= 20);
  for (const finestM of [0.01, 0.3, 100]) {
    const found = [];
    scratch.scoped(() => {
      const footprint = new Footprint(new Samples(body, { x, y }, 1));
      footprint.forEachPatch(finestM, (disc) => {
        const { indices } = footprint;
        for (const i of scratch.int32.slice(indices, indices + footprint.gather(frame, 20))) {
          body.place(x[i], y[i], place, 0);
          const isHeld = Math.hypot(place[2] - disc.x, place[3] - disc.y, place[4] - disc.z) <= disc.radius + 1e-9;
          found.push(isHeld ? i : -1);
        }
      });
    });
    expect(found.sort((a, b) => a - b)).toEqual(expected);
  }
});
