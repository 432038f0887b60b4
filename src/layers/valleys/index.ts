import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import { number, optional, seed } from '../../core/input/fields.ts';
import { stream } from '../../core/math/hash.ts';
import { buildDrainageGraph } from '../../processes/drainage/drainage-graph.ts';
import type { Cover } from '../../terrain/cover.ts';
import { Fade, fadeField } from '../../terrain/fade.ts';
import { layerType } from '../../terrain/layer.ts';
import { gridOf, regionSchema } from '../../terrain/region.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Water } from '../../terrain/water.ts';
import { flood, settle } from './carved.ts';
import { latticeOver, MAX_NODES } from './extent.ts';
import { listRivers } from './listing.ts';
import { creekLevelCount, creekWeight, Network } from './network.ts';

const NODE_NS = 1500;
const RIVERS_NS = 80;
const CREEK_LEVEL_NS = 45;
/** The lattice reads the ground at this share of a cell. */
const SURVEY_SPACING = 1 / 4;

export const valleys = layerType({
  type: 'valleys',
  description: 'Drains the ground beneath it, and carves rivers, creeks and lakes that run downhill at every zoom.',
  fields: {
    sea_level: optional(
      number({ unit: 'm' }),
      'Ground below this is sea, and rivers and lakes hold water; inland, give any level below the ground. Left out, the world is dry, and valleys end in its deep hollows.',
    ),
    region: optional(regionSchema, "The grid that drainage is solved over, if not the base's or the whole body."),
    cell_size: optional(
      number({ above: 0, unit: 'm' }),
      `Spacing of the lattice that rivers are routed on, of at most ${formatNumber(MAX_NODES)} nodes. Left out, it is the grid's pixel size, or what gives about 400,000 nodes if that is coarser.`,
    ),
    source_area: number(
      { default: 1, above: 0, unit: 'km²' },
      'The least area that feeds a stream. Below the area of a cell, creeks are added down to this size.',
    ),
    valley_depth: optional(
      number({ min: 0, unit: 'm' }),
      "How far large rivers lie below the land. Left out, it is a twelfth of the land's relief, up to a fiftieth of a cell.",
    ),
    basin_depth: optional(
      number({ above: 0, unit: 'm' }),
      "A hollow this deep holds a lake or, on a dry world, ends its valleys. Rivers cut their way out of shallower ones. Left out, it is a twentieth of the land's relief.",
    ),
    channel_scale: number(
      { default: 1, min: 0.01, max: 100 },
      'Width and depth of channels, against those that drain the same area on Earth.',
    ),
    meander: number({ default: 0.8, min: 0, max: 1 }, 'How much streams wind between the nodes of the lattice.'),
    seed: seed(0, 'Picks the places of nodes, springs and bends.'),
    fade: fadeField('How creeks and channels too narrow for the spacing drop out.'),
  },
  create(config, context) {
    const { body, beneath } = context;
    const { region, sea_level: seaLevelM } = config;
    const grid = region ? within('region', () => gridOf(region, body)) : beneath.base?.grid;
    const lattice = latticeOver(body, grid, config.cell_size);
    const fade = new Fade(config.fade);
    const style = {
      seed: stream(config.seed, 'valleys'),
      seaLevelM,
      sourceAreaM2: config.source_area * 1e6,
      channelScale: config.channel_scale,
      meander: config.meander,
    };
    if (style.sourceAreaM2 > body.areaM2(lattice.window)) {
      const reason = `${config.source_area} km² is more than all the ground, so there are no streams`;
      if (seaLevelM === null) refuse('source_area', `${reason}; lower it`);
      context.warn(`valleys hold only still water: a source_area of ${reason}`);
    }
    const surveyM = SURVEY_SPACING * lattice.cellM;
    const graph = context.once(lattice.nodeCount * (NODE_NS + beneath.costNs(surveyM)), () =>
      buildDrainageGraph(lattice, (places) => beneath.heightsAt(places, surveyM), {
        ...style,
        valleyDepthM: config.valley_depth,
        basinDepthM: config.basin_depth,
      }),
    );
    let built: Network | undefined;
    const network = () => (built ??= new Network(lattice, graph(), beneath, style, fade));
    const creekLevelsAt = (spacingM: number) => {
      let count = creekLevelCount(lattice.cellM, style.sourceAreaM2);
      while (count > 0 && creekWeight(fade, lattice.cellM / 2 ** count, spacingM) === 0) count--;
      return count;
    };
    const apply = (samples: Samples, heights: Float64Array, cover?: Cover, water?: Water) => {
      const carved = network().carved(samples, heights);
      settle(samples, carved, heights, cover);
      if (water && seaLevelM !== null) flood(carved, heights, seaLevelM, water);
    };
    return {
      laysMaterial: true,
      seaLevelM: seaLevelM ?? undefined,
      costNs: (spacingM) => RIVERS_NS + CREEK_LEVEL_NS * creekLevelsAt(spacingM),
      apply: (samples, heights, cover) => apply(samples, heights, cover),
      kernel: async (spacingM) => (await import('./device.ts')).valleyKernel(network, lattice.cellM, spacingM),
      applyWithWater: seaLevelM === null ? undefined : apply,
      rivers: (window, spacingM) =>
        listRivers(lattice, network, { window, spacingM, creekLevels: creekLevelsAt(spacingM) }),
    };
  },
});
