import type { Plant } from '../layers/scatter/field.ts';
import { listFields, planList } from './feature-list.ts';
import { outputType } from './output.ts';

const COLUMNS: (keyof Plant)[] = ['x', 'y', 'ground', 'species', 'height', 'width', 'yaw', 'id'];

export const plantList = outputType({
  type: 'plant_list',
  description: 'Every plant and prop that stands in an area, with its species and size.',
  fields: listFields,
  plan: (config, scene) => planList('plants', COLUMNS, config, scene),
});
