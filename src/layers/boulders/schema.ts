import { boolean, group, list, nested, number, oneOf, seed, type Values } from '../../input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { manualFileField, manualSchema } from '../sizes/manual.ts';
import { sizesSchema } from './sizes.ts';
import { modelsSchema, reliefRangeSchema } from './thresholds.ts';

const filletSchema = group('Boulder fillet', {
  height_share: number({ default: 0, min: 0, max: 1 }, "How far up the boulder's exposed height the soil lies."),
  width_ratio: number({ default: 0.3, above: 0 }, "How far it spreads from the boulder's edge, in diameters."),
});

const share = (description: string) => number({ default: 0, min: 0, max: 1 }, description);

export const boulderFields = {
  coverage: number(
    { default: 0.02, above: 0, below: 1 },
    'For golombek_rapp sizes, k: the share of the ground under rocks of all sizes. Viking 1 saw 0.07, Viking 2 0.16.',
  ),
  qa: number({ default: 1.79, unit: '1/m' }, 'For golombek_rapp sizes, q = qa + qb / k. The defaults fit Mars.'),
  qb: number({ default: 0.152, unit: '1/m' }, 'See qa. The greater q is, the rarer large rocks are.'),
  min_diameter: number(
    { default: 0.1, above: 0, unit: 'm' },
    'No generated boulder is narrower, until it breaks. This sets most of the cost.',
  ),
  max_diameter: number({ default: 4, above: 0, unit: 'm' }, 'No generated boulder is this wide.'),
  sizes: nested(sizesSchema, { type: 'golombek_rapp' }, 'How many there are of each size, away from craters.'),
  seed: seed(1, 'Picks the boulders, their patches and their clusters.'),
  extrapolate: boolean(false, 'Continues a size curve past its ends, rather than refusing diameters there.'),
  min_height_ratio: number({ default: 0.4, above: 0 }, 'The least height over diameter, counting the buried part.'),
  max_height_ratio: number({ default: 0.6, above: 0 }, 'The greatest.'),
  min_burial: number({ default: 0.1, min: 0, below: 1 }, "The least share of a boulder's height that is underground."),
  max_burial: number({ default: 0.4, min: 0, below: 1 }, 'The greatest.'),
  max_lean: number({ default: 0.26, min: 0, unit: 'rad' }, 'How far a boulder may be rolled about its long axis.'),
  side_share: share('The share of boulders that lie on a side, with the middle axis up.'),
  end_share: share('The share that stand on an end, with the long axis up.'),
  max_tilt: number(
    { default: 0, min: 0, max: Math.PI, unit: 'rad' },
    'How far a boulder may be tipped in any direction, once it has settled.',
  ),
  burial_by_wear: share(
    'How much burial follows wear rather than chance: at 1, fresh blocks sit high and old ones low.',
  ),
  fillet: nested(filletSchema, {}, 'Soil banked against each boulder, whether it is relief or a model.'),
  relief: oneOf(
    {
      dome: 'Half an ellipsoid: quick, and enough for rocks a few samples wide.',
      none: 'Nothing but fillets, for when another program places the rocks.',
    },
    'dome',
    'What a boulder adds to the heights.',
  ),
  models: nested(modelsSchema, {}, 'Which boulders are 3D models instead of relief. By default none is.'),
  relief_range: nested(reliefRangeSchema, {}, 'Which are relief.'),
  manual: list(manualSchema, { default: [] }, 'Boulders at given places. They never roll, break or get dropped.'),
  fade: fadeField('How boulders too small for the spacing drop out.'),
  manual_file: manualFileField,
};

export type BoulderConfig = Values<typeof boulderFields>;
