import type { Boulder } from '../layers/boulders/field.ts';
import { listFields, planList } from './feature-list.ts';
import { outputType } from './output.ts';

// biome-ignore format: the header
const COLUMNS: (keyof Boulder)[] = [
  'x', 'y', 'ground', 'diameter', 'height', 'burial', 'yaw', 'lean',
  'id', 'model', 'wear', 'parent', 'piece', 'rest', 'tilt', 'tilt_azimuth',
];

export const boulderList = outputType({
  type: 'boulder_list',
  description: 'Every boulder that reaches into an area, relief or model, with its size and how it lies.',
  fields: listFields,
  plan: (config, scene) => planList('boulders', COLUMNS, config, scene),
});
