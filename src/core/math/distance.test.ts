import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NearestSites, nearestSites, siteDistances } from './distance.ts';
import { mix, uniform } from './hash.ts';

function between(a, b, { width, wrapsX }) {
  const across = Math.abs((a % width) - (b % width));
  return Math.hypot(wrapsX ? Math.min(across, width - across) : across, Math.floor(a / width) - Math.floor(b / width));
}

test('distances and sites equal a search of every site', () => {
  const side = fc.integer({ min: 1, max: 18 });
  const shapes = fc.record({ width: side, height: side, wrapsX: fc.boolean() });
  const property = fc.property(shapes, fc.constantFrom(0, 0.01, 0.05, 0.4, 0.9), fc.integer(), (shape, share, seed) => {
    const sites = Uint8Array.from({ length: shape.width * shape.height }, (_, i) => uniform(mix(seed, i)) < share);
    const all = [...sites.keys()].filter((i) => sites[i]);
    const truth = Float32Array.from(sites, (_, i) => Math.min(...all.map((site) => between(i, site, shape))));
    const nearest = nearestSites(sites, shape);
    expect(siteDistances(sites, shape)).toEqual(truth);
    expect(Float32Array.from(nearest, (site, i) => (sites[site] ? between(i, site, shape) : Infinity))).toEqual(truth);

    const rows = new NearestSites(sites, shape);
    for (const y of [shape.height - 1, shape.height >> 1]) {
      const withinReach = truth.slice(y * shape.width, (y + 1) * shape.width).map((far) => (far <= 3 ? far : Infinity));
      expect(Float32Array.from(rows.row(y, 3).squared, Math.sqrt)).toEqual(withinReach);
    }
  });
  fc.assert(property, { numRuns: 150 });
});
