import { allOf, anyOf, is, isGiven, isLeftOut, isOn } from '../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  list,
  nested,
  number,
  oneOf,
  optional,
  seed,
  share,
  text,
  type Values,
  when,
} from '../../core/input/fields.ts';
import { fadeField } from '../../terrain/fade.ts';
import { belowSourceField } from '../shared/below-source.ts';
import { densityMapSchema } from '../shared/density-map.ts';
import { exposureField, exposureSpacingField } from '../shared/exposure.ts';
import { scalarFieldSchema } from '../shared/scalar-field.ts';
import { manualFileField, manualSchema } from '../sizes/manual.ts';
import { clustersSchema } from './density/clusters.ts';
import { ejectaSchema, hasBlocks } from './density/ejecta.ts';
import { sizesSchema } from './density/sizes.ts';
import { slopeMapSchema } from './density/slope-map.ts';
import { fragmentationSchema } from './fragmentation.ts';
import { shapesSchema } from './shapes/styles.ts';
import { modelsSchema, reliefRangeSchema } from './thresholds.ts';
import { ventifactsSchema } from './ventifacts.ts';

const patchesSchema = group('Boulder patches', {
  spread: number(
    { default: 1, min: 1 },
    'The richest ground has this many times the usual, and the poorest one over it.',
  ),
  ...when(isOn('spread', 1), { size: number({ default: 200, above: 0, unit: 'm' }, 'About how wide a patch is.') }),
});

const filletSchema = group('Boulder fillet', {
  height_share: number({ default: 0, min: 0, max: 1 }, "How far up the boulder's exposed height the soil lies."),
  ...when(isOn('height_share'), {
    width_ratio: number({ default: 0.3, above: 0 }, "How far it spreads from the boulder's edge, in diameters."),
  }),
});

const IS_GOLOMBEK_RAPP = is('sizes.type', 'golombek_rapp');
const HAS_BLOCKS = hasBlocks('ejecta.');
const HAS_MODELS = anyOf(isGiven('models.min_diameter'), isGiven('models.min_samples'));
const HAS_SOLIDS = anyOf(is('relief', 'shape'), HAS_MODELS);
/** Pieces are cut from their boulder's shape, whatever they are drawn as. */
const HAS_SHAPES = anyOf(HAS_SOLIDS, isOn('fragmentation.split_wear', 1));

export const boulderFields = {
  ...when(IS_GOLOMBEK_RAPP, {
    coverage: number(
      { default: 0.02, above: 0, below: 1 },
      'For golombek_rapp sizes, k: the share of the ground under rocks of all sizes. Viking 1 saw 0.07, Viking 2 0.16.',
    ),
  }),
  ...when(anyOf(IS_GOLOMBEK_RAPP, allOf(is('ejecta_sizes.type', 'golombek_rapp'), HAS_BLOCKS)), {
    qa: number({ default: 1.79, unit: '1/m' }, 'For golombek_rapp sizes, q = qa + qb / k. The defaults fit Mars.'),
    qb: number({ default: 0.152, unit: '1/m' }, 'See qa. The greater q is, the rarer large rocks are.'),
  }),
  min_diameter: number(
    { default: 0.1, above: 0, unit: 'm' },
    'No generated boulder is narrower, until it breaks. This sets most of the cost.',
  ),
  max_diameter: number({ default: 4, above: 0, unit: 'm' }, 'No generated boulder is this wide.'),
  sizes: nested(sizesSchema, { type: 'golombek_rapp' }, 'How many there are of each size, away from craters.'),
  seed: seed(1, 'Picks the boulders, their patches and their clusters.'),
  patches: nested(patchesSchema, {}, 'Makes some ground rockier than the rest.'),
  clusters: nested(clustersSchema, {}, 'Gathers some of the boulders into groups, and adds none.'),
  ejecta: nested(ejectaSchema, {}, 'Adds blocks around the craters of the last craters layer before this one.'),
  ...when(HAS_BLOCKS, {
    ejecta_sizes: nested(sizesSchema, { type: 'golombek_rapp' }, 'How many blocks of each size lie on a fresh rim.'),
  }),
  extrapolate: boolean(false, 'Continues a size curve past its ends, rather than refusing diameters there.'),
  exposure: exposureField('Finds bare bedrock from the shape of the ground, and puts more boulders on it.'),
  ...when(isGiven('exposure'), {
    bedrock_abundance: number({ default: 3, above: 0 }, 'How many times as rocky bedrock is as soil.'),
    exposure_spacing: exposureSpacingField(),
    ...when(allOf(isGiven('density_map'), isLeftOut('density_map.field.path')), {
      bedrock_mean_size: number(
        { default: 1000, above: 0, unit: 'm' },
        "Under a density map, bedrock only gathers boulders, from squares of this side. A GeoTIFF's cell size replaces it.",
      ),
    }),
  }),
  min_height_ratio: number({ default: 0.4, above: 0 }, 'The least height over diameter, counting the buried part.'),
  max_height_ratio: number({ default: 0.6, above: 0 }, 'The greatest.'),
  min_burial: number({ default: 0.1, min: 0, below: 1 }, "The least share of a boulder's height that is underground."),
  max_burial: number({ default: 0.4, min: 0, below: 1 }, 'The greatest.'),
  max_lean: number({ default: 0.26, min: 0, unit: 'rad' }, 'How far a boulder may be rolled about its long axis.'),
  side_share: share(0, 'The share of boulders that lie on a side, with the middle axis up.'),
  end_share: share(0, 'The share that stand on an end, with the long axis up.'),
  max_tilt: number(
    { default: 0, min: 0, max: Math.PI, unit: 'rad' },
    'How far a boulder may be tipped in any direction, once it has settled.',
  ),
  ...when(HAS_SOLIDS, { follow_slope: boolean(false, 'Tips each shape to lie along the slope of the ground.') }),
  ...when(HAS_SHAPES, { settle: boolean(true, 'Lets each shape topple until it stands firmly on a face.') }),
  max_slope: optional(
    number({ above: 0, below: Math.PI / 2, unit: 'rad' }),
    'No generated boulder lies on ground steeper than this, measured across the boulder.',
  ),
  roll_distance: optional(
    number({ above: 0, unit: 'm' }),
    'How far boulders may roll down from such ground to find a place to rest. Without it they are dropped.',
  ),
  burial_by_wear: share(
    0,
    'How much burial follows wear rather than chance: at 1, fresh blocks sit high and old ones low.',
  ),
  fillet: nested(filletSchema, {}, 'Soil banked against each boulder, whether it is relief or a model.'),
  ...when(anyOf(HAS_MODELS, is('relief', 'dome', 'shape')), {
    ventifacts: nested(ventifactsSchema, {}, 'Facets cut by wind-blown sand, deeper on more worn boulders.'),
  }),
  fragmentation: nested(fragmentationSchema, {}, 'Replaces worn boulders by their pieces.'),
  relief: oneOf(
    {
      dome: 'Half an ellipsoid: quick, and enough for rocks a few samples wide.',
      shape: "The upper surface of the boulder's 3D shape, as its model would lie.",
      none: 'Nothing but fillets, for when another program places the rocks.',
    },
    'dome',
    'What a boulder adds to the heights.',
  ),
  models: nested(modelsSchema, {}, 'Which boulders are 3D models instead of relief. By default none is.'),
  relief_range: nested(reliefRangeSchema, {}, 'Which are relief.'),
  ...when(HAS_SHAPES, {
    ...when(isLeftOut('shape_files'), {
      shapes: nested(shapesSchema, {}, 'How rocks are shaped, for models and for shape relief.'),
    }),
    shape_files: list(
      text({}),
      { default: [] },
      "Your own rocks instead, as .obj, .gltf or .glb files with Y up, or .stl or .ply with Z up, relative to the config's folder.",
    ),
  }),
  density_map: optional(densityMapSchema, 'Sets how many boulders lie between craters, place by place.'),
  slope_map: optional(slopeMapSchema, 'Turns their sizes into a power law whose exponent a map gives.'),
  manual: list(manualSchema, { default: [] }, 'Boulders at given places. They never roll, break or get dropped.'),
  below_source: belowSourceField,
  completeness: optional(
    scalarFieldSchema,
    'The diameter, in metres, from which the manual boulders are all that there are. None so wide is generated there.',
  ),
  ...when(HAS_SHAPES, {
    ...when(isLeftOut('shape_files'), {
      shape_prototypes: integer(
        { default: 64, min: 0 },
        'How many shapes the boulders share. With 0, no two are alike.',
      ),
    }),
  }),
  fade: fadeField('How boulders too small for the spacing drop out.'),
  manual_file: manualFileField,
};

export type BoulderConfig = Values<typeof boulderFields>;
