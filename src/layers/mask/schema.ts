import { group, list, number, optional, type Parsed, text } from '../../core/input/fields.ts';
import { scalarFieldSchema } from '../shared/scalar-field.ts';

const slope = group('Slope range', {
  min_degrees: number({ default: 0, min: 0, max: 90, unit: 'deg' }, 'The gentlest ground that has the full effect.'),
  max_degrees: number({ default: 90, min: 0, max: 90, unit: 'deg' }, 'The steepest.'),
  feather_degrees: number({ default: 3, min: 0, unit: 'deg' }, 'The effect dies away over this much beyond either.'),
  scale: optional(
    number({ above: 0, unit: 'm' }),
    "The detail at which slopes are measured, if the spacing is no coarser. Left out, the base's cell, or 5 m.",
  ),
});

const height = group('Height range', {
  min: optional(number({ unit: 'm' }), 'The lowest ground that has the full effect.'),
  max: optional(number({ unit: 'm' }), 'The highest.'),
  feather: number({ default: 0, min: 0, unit: 'm' }, 'The effect dies away over this much height beyond either.'),
});

const polygons = group('Polygons', {
  path: text({}, "A GeoJSON file of polygons, relative to the config's folder. Their holes are left out."),
  feather: number({ default: 0, min: 0, unit: 'm' }, 'Width of the band outside them in which the effect dies away.'),
});

export const maskSchema = group('Mask', {
  classes: optional(list(text({}), { minItems: 1 }, ''), "Classes of a painted world's legend."),
  slope: optional(slope, 'Slopes of the ground beneath the layer.'),
  height: optional(height, 'Heights of the ground beneath the layer.'),
  raster: optional(scalarFieldSchema, 'A map of how much effect there is, from 0 to 1. Where it has no value, none.'),
  polygons: optional(polygons, 'Areas drawn in a GIS.'),
  river_gap: optional(
    number({ min: 0, unit: 'm', max: 50 }),
    "No effect within this distance of a painted world's rivers, and all of it from four times as far.",
  ),
  outside: optional(polygons, 'Areas to keep out of. The feather lies outside them too.'),
});

export type MaskConfig = Parsed<typeof maskSchema>;

export const maskField = optional(maskSchema, 'Keeps the layer to ground that meets every condition given.');
