import type { Crater } from '../layers/craters/field.ts';
import { listFields, planList } from './feature-list.ts';
import { outputType } from './output.ts';

const COLUMNS: (keyof Crater)[] = [
  'x',
  'y',
  'diameter',
  'age_gyr',
  'id',
  'manual',
  'floor_depth',
  'rim_height',
  'depth_ratio',
  'freshness',
  'complex',
];

export const craterList = outputType({
  type: 'crater_list',
  description: 'Every crater that reaches into an area, with its size, age and present shape.',
  fields: listFields,
  plan: (config, scene) => planList('craters', COLUMNS, config, scene),
});
