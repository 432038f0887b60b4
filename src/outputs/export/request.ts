/** What an export is asked for. */

import { boolean, group, integer, list, number, oneOf, optional, type Parsed, text } from '../../core/input/fields.ts';
import { MAX_COORDINATE } from '../../terrain/region.ts';
import { TARGET_SUMMARIES } from './targets/names.ts';

const pair = (limits: Parameters<typeof number>[0]) => list(number(limits), { minItems: 2, maxItems: 2 }, '');

export const requestSchema = group('Export', {
  target: oneOf(TARGET_SUMMARIES, undefined, 'The program that will read the files.'),
  out: text({}, 'A new or empty folder, or an earlier export.'),
  centre: optional(pair({ min: -MAX_COORDINATE, max: MAX_COORDINATE }), 'The middle, in surface coordinates.'),
  extentM: optional(pair({ above: 0, max: MAX_COORDINATE, unit: 'm' }), 'The least width and height to cover.'),
  spacingM: optional(number({ above: 0, max: MAX_COORDINATE, unit: 'm' }), 'The distance between samples.'),
  tile: optional(integer({ min: 2 }), 'Samples along the side of a tile.'),
  sharedEdges: boolean(false, 'Unreal: each tile is a landscape of its own.'),
  errorM: optional(number({ min: 0, unit: 'm' }), 'glTF: how far the mesh may lie above or below any sample.'),
  horizonKm: optional(
    number({ above: 0, unit: 'km' }),
    'Meshes: how far coarser rings of ground reach from the middle.',
  ),
  voidHeightM: optional(number({ unit: 'm' }), 'The height of samples with no data, if not the lowest of the rest.'),
  zero: oneOf(
    {
      datum: 'The datum, so that heights are true.',
      ground: 'The ground at the origin.',
      lowest: 'The lowest ground.',
    },
    'datum',
    'What the files call height 0.',
  ),
  gravity: optional(number({ above: 0 }), "In metres per second squared, if not the body's."),
  time: optional(text({}), 'A UTC date, which places the sun.'),
  maps: boolean(true, 'Whether colour, normal, occlusion, flow, sediment and class maps are written.'),
  plants: boolean(true, 'Whether the plants of scatter layers are written.'),
  blend: boolean(true, 'Blender: whether it is run, where it is installed, to save the scene as a .blend.'),
  detail: boolean(true, 'Whether a painted world has the detail and layers of its manifest.'),
  planet: optional(
    text({}),
    "The manifest with a bake's detail settings and overlay, if not the Planet.json beside it.",
  ),
});

export type Request = Parsed<typeof requestSchema>;
