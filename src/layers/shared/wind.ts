import { number } from '../../core/input/fields.ts';

export const RIGHT_ANGLE = Math.PI / 2;
/** Dry sand stands at 32°, here in radians. */
export const ANGLE_OF_REPOSE = 0.5585053606381855;

export const windField = (effect: string) =>
  number({ default: 0, unit: 'rad' }, `Where the wind blows to, anticlockwise from east. ${effect}`);
