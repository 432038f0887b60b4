import type { Window } from '../../core/geometry/grid.ts';
import type { BuiltRoad } from '../../terrain/built-layer.ts';
import type { Field } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import { layerType } from '../../terrain/layer.ts';
import { keptBy } from '../mask/index.ts';
import type { Weights } from '../mask/weighted.ts';
import { Earthworks } from './earthworks.ts';
import { firstStations, pointsOf, solveLevels, survey } from './levels.ts';
import { gradingFields } from './schema.ts';
import { openWorks, type Road, stepOf } from './works.ts';

const STATION_NS = 5000;
const MARGIN_M = 30;

/** Bridges are sought only in the window. Each runs from the last dry station to the next one. */
function builtIn(window: Window, road: Road, heightsAt: (station: number) => number, beneath: Ground): BuiltRoad[] {
  const [{ name, widthM, points }, { body }, nearest] = [road, beneath, new Float64Array(2)];
  const inside = [...points.keys()].filter((i) => {
    body.nearestIn(window, ...points[i], nearest);
    return body.distanceM(...points[i], nearest[0], nearest[1]) <= MARGIN_M;
  });
  if (inside.length === 0) return [];
  const { watersM } = survey(beneath, pointsOf([{ ...road, points: inside.map((i) => points[i]) }]), stepOf(widthM));
  const bridges: [number, number][] = [];
  for (const station of inside.filter((_, i) => !Number.isNaN(watersM[i]))) {
    const [from, to, last] = [Math.max(0, station - 1), Math.min(points.length - 1, station + 1), bridges.at(-1)];
    if (last && last[1] >= from) last[1] = to;
    else bridges.push([from, to]);
  }
  return [{ name, widthM, points: points.map(([x, y], i) => [x, y, heightsAt(i)]), bridges }];
}

export const grading = layerType({
  type: 'grading',
  description: 'Builds roads and level pads by cut and fill. Roads keep to a greatest grade, and bridge any water.',
  fields: gradingFields,
  async create(config, context) {
    const { beneath } = context;
    const works = await openWorks(config, context);
    const firsts = firstStations(works.roads);
    const stations = firsts[works.roads.length] + 1000 * works.pads.length;
    if (stations === 0) return { apply() {}, costNs: () => 0 };
    const costNs = stations * (STATION_NS + beneath.costNs(stepOf(config.width)));
    const levels = context.once(costNs, () => solveLevels(works, config, beneath));
    let made: Earthworks | undefined;
    const earthworks = () => (made ??= new Earthworks(works, levels(), config, beneath));
    const under = beneath.field('road');
    const road: Field = (samples, out) => {
      out.fill(0);
      under?.(samples, out);
      earthworks().cover(samples, out);
    };

    // Boulders that are models are not in the heights, so levelling alone would leave them standing.
    const unbuilt: Weights = (samples) => {
      const [shares, weights] = [new Float32Array(samples.count), samples.scratch.array(Float64Array, samples.count)];
      road(samples, shares);
      return weights.fill(0).map((_, i) => +(shares[i] === 0));
    };
    for (const layer of beneath.layers) {
      if (layer.features?.[0]?.kind !== 'boulders') continue;
      Object.assign(layer, { features: layer.features.map((source) => keptBy(unbuilt, source, beneath)) });
    }

    return {
      laysMaterial: true,
      costNs: () => 5,
      fields: { road },
      apply: (samples, heights, cover) => earthworks().apply(samples, heights, cover),
      roads: (window) =>
        works.roads.flatMap((each, index) =>
          builtIn(window, each, (i) => levels().heightsM[firsts[index] + i], beneath),
        ),
    };
  },
});
