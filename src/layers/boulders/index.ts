import { within } from '../../core/input/errors.ts';
import { type LayerContext, layerType } from '../../terrain/layer.ts';
import { belowSource, type Narrowing } from '../shared/below-source.ts';
import { openScalarField } from '../shared/scalar-field.ts';
import { readManual } from '../sizes/manual.ts';
import { STRIDE } from './columns.ts';
import { openSources } from './density/sources.ts';
import { BoulderField } from './field.ts';
import { GeneratedBoulders } from './generated.ts';
import { BoulderLayer } from './layer.ts';
import { Rocks } from './rocks.ts';
import { type BoulderConfig, boulderFields } from './schema.ts';
import { ShapeLibrary } from './shapes/library.ts';

async function createBoulders(config: BoulderConfig, context: LayerContext, narrow: Narrowing) {
  const { beneath, body } = context;
  const sources = await openSources(config, context);
  const rocks = new Rocks(config, await ShapeLibrary.open(config, context), body);
  const completeness = await within(
    'completeness',
    () => config.completeness && openScalarField(config.completeness, context),
  );
  const generated = new GeneratedBoulders(config, sources, narrow(completeness ?? undefined), rocks, beneath);
  const manual = await readManual('boulders', config, STRIDE, context, ({ values }, at, { height, burial }) => {
    rocks.poses.complete(values, at);
    if (height !== undefined) rocks.poses.measure(values, at, height, burial);
  });
  return new BoulderLayer(config, new BoulderField(config, generated, manual, rocks, beneath), beneath);
}

export const boulders = layerType({
  type: 'boulders',
  description: 'Scatters rocks, from pebbles to house-sized blocks, as relief in the heights or as 3D models.',
  fields: boulderFields,
  create: (config, context) => belowSource(config, context, { manual: [], manual_file: null }, createBoulders),
});
