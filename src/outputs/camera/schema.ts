import { isLeftOut } from '../../core/input/conditions.ts';
import {
  boolean,
  group,
  integer,
  list,
  number,
  oneOf,
  optional,
  text,
  type Values,
  when,
} from '../../core/input/fields.ts';
import { pathField } from '../output.ts';
import { PICTURE_DEFAULTS } from '../picture/plan.ts';

export const MAX_FRAME_SIDE = 8192;
export const FOV_DEGREES = { default: 60, min: 0.01, max: 160 };

const intrinsicsSchema = group('Camera intrinsics', {
  fx: number({ above: 0, unit: 'px' }, 'The focal length across: a point at x, y, z is seen in column fx x / z + cx.'),
  fy: optional(number({ above: 0, unit: 'px' }), 'The focal length down, if it is not fx.'),
  cx: optional(
    number({ unit: 'px' }),
    'The column of the optical axis, if not the middle. The first pixel is centred on 0.',
  ),
  cy: optional(number({ unit: 'px' }), 'Its row.'),
});

export const placeSchema = list(number({}), { minItems: 3, maxItems: 3 }, '');

const IMAGES = {
  image: 'A PNG in sRGB, at the fixed exposure.',
  radiance: 'A float32 TIFF of the radiance factor I/F.',
  depth: 'A float32 TIFF of metres along the optical axis, with NaN for the sky.',
  normals: "A PNG of normals in the camera's axes, from 0 for -1 to 255 for 1.",
  classes: 'A PNG of class numbers, which poses.json names.',
  boulders: 'A float64 TIFF of the ids in boulder lists, with 0 for none.',
  craters: 'The same for craters: the smallest whose rim holds the pixel.',
};

export type ImageName = keyof typeof IMAGES;

/** All that decides what a frame shows. */
export const viewFields = {
  width: integer({ default: 1024, min: 2, max: MAX_FRAME_SIDE, unit: 'px' }, 'Columns in a frame.'),
  height: integer({ default: 1024, min: 2, max: MAX_FRAME_SIDE, unit: 'px' }, 'Rows in a frame.'),
  ...when(isLeftOut('intrinsics'), {
    fov_degrees: number({ ...FOV_DEGREES, unit: 'deg' }, 'The field of view, from the left edge to the right.'),
  }),
  intrinsics: optional(intrinsicsSchema, 'A calibrated pinhole, as OpenCV has it.'),
  ...when(isLeftOut('trajectory'), { position: optional(placeSchema, 'The x, y and height of the camera.') }),
  trajectory: optional(text({}), "A CSV file with a row for each frame, relative to the config's folder."),
  look_at: optional(
    placeSchema,
    'The x, y and height of what it faces. Without it, a trajectory faces along its track.',
  ),
  roll_degrees: number({ default: 0, unit: 'deg' }, 'How far the camera is turned clockwise, as seen from behind.'),
  above_ground: boolean(false, 'Measures all of these heights from the ground, as for a mast, and not from the datum.'),
  stereo_baseline: optional(
    number({ above: 0, unit: 'm' }),
    'Adds a second camera so far to the right, whose files go in the folder "right".',
  ),
  time: optional(text({}), 'A UTC date such as "2027-01-14T06:00Z", which places the sun.'),
  ...when(isLeftOut('time'), {
    sun_azimuth_degrees: number(
      { default: PICTURE_DEFAULTS.sunAzimuth, unit: 'deg' },
      'Where the sun stands, clockwise from true north, at the place that the first frame faces.',
    ),
    sun_elevation_degrees: number(
      { default: PICTURE_DEFAULTS.sunElevation, min: -90, max: 90, unit: 'deg' },
      'Its height above the horizon there.',
    ),
  }),
  air: oneOf(
    {
      auto: 'Clear on the Earth and over a landscape, dusty on Mars, and otherwise none.',
      none: 'A black sky, and no haze.',
      dusty: 'As on Mars, at an optical depth of 0.3.',
      clear: 'As on the Earth on a fine day.',
    },
    'auto',
    'The sky, its light and its haze.',
  ),
  ambient: optional(
    number({ min: 0, max: 1 }),
    "The light in shadows, as a share of the sun's, in place of that from the sky and the ground around.",
  ),
  white: optional(
    number({ above: 0 }),
    "The radiance factor that is white in every image. Left out, it is twice the ground's reflectance, and 0.45 or more under a sky.",
  ),
  detail: number(
    { default: 1, min: 0.25, max: 4 },
    'How finely the ground is meshed. Twice the detail is four times the ground to make.',
  ),
};

export type ViewConfig = Values<typeof viewFields>;

export const cameraFields = {
  path: pathField('The folder to write'),
  ...viewFields,
  images: list(
    oneOf(IMAGES, undefined, ''),
    { default: ['image', 'depth', 'normals', 'classes', 'boulders', 'craters'], minItems: 1 },
    'What is written for each frame.',
  ),
  min_pixels: integer({ default: 12, min: 1 }, 'A boulder or crater that shows in fewer pixels is not annotated.'),
};

export type CameraConfig = Values<typeof cameraFields>;
