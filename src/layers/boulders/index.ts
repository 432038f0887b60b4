import { layerType } from '../../terrain/layer.ts';
import { readManual } from '../sizes/manual.ts';
import { STRIDE } from './columns.ts';
import { BoulderLayer } from './layer.ts';
import { Poses } from './pose.ts';
import { boulderFields } from './schema.ts';

export const boulders = layerType({
  type: 'boulders',
  description: 'Scatters rocks, from pebbles to house-sized blocks, as relief in the heights or as 3D models.',
  fields: boulderFields,
  unsupported: [
    ...['patches', 'clusters', 'ejecta', 'ejecta_sizes', 'exposure', 'bedrock_abundance', 'exposure_spacing'],
    ...['bedrock_mean_size', 'follow_slope', 'settle', 'max_slope', 'roll_distance', 'ventifacts', 'fragmentation'],
    ...['shapes', 'shape_files', 'density_map', 'slope_map', 'completeness', 'shape_prototypes'],
  ],
  async create(config, context) {
    const poses = new Poses(config);
    const manual = await readManual('boulders', config, STRIDE, context, ({ values }, at) =>
      poses.complete(values, at),
    );
    return new BoulderLayer(config, context, manual);
  },
});
