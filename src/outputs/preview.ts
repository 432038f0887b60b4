import { isLeftOut } from '../core/input/conditions.ts';
import { refuse, within } from '../core/input/errors.ts';
import { integer, number, oneOf, optional, text, type Values, when } from '../core/input/fields.ts';
import { extensionOf } from '../core/input/files.ts';
import { gridOf, regionSchema } from '../terrain/region.ts';
import { outputType, pathField } from './output.ts';
import { MAX_PICTURE_SIZE, PICTURE_DEFAULTS, type PictureOptions, planPicture } from './picture/plan.ts';

const { sunAzimuth, sunElevation, mapSize, globeSize } = PICTURE_DEFAULTS;

const fields = {
  path: pathField('The PNG to write'),
  region: optional(regionSchema, "The grid to draw, if not the first that an output has or the base's."),
  size: optional(
    integer({ min: 16, max: MAX_PICTURE_SIZE, unit: 'px' }),
    `The side of a globe (${globeSize} if left out), or the longest that a map's may be (${mapSize}).`,
  ),
  time: optional(text({}), 'A UTC date such as "2027-01-14T06:00Z", which places the sun.'),
  ...when(isLeftOut('time'), {
    sun_azimuth_degrees: number(
      { default: sunAzimuth, unit: 'deg' },
      'Where the sun stands, clockwise from north as in a GIS, unlike other azimuths here.',
    ),
    sun_elevation_degrees: number(
      { default: sunElevation, min: -90, max: 90, unit: 'deg' },
      "Its height above the horizon; on a globe, above that of the picture's centre.",
    ),
  }),
  ambient: optional(
    number({ min: 0, max: 1 }),
    "The light in shadows, as a share of the sun's. Left out, 0.02, or 0.15 on a landscape, which also suits the dusty sky of Mars.",
  ),
  view: oneOf(
    {
      auto: 'A globe for a whole body with no smaller region, or with a view_longitude or view_latitude; else a map.',
      map: 'The grid from straight above, north up.',
      globe: 'The whole body from afar.',
    },
    'auto',
    'What is drawn.',
  ),
  view_longitude: optional(number({ unit: 'deg' }), "The longitude at a globe's centre, if not the region's."),
  view_latitude: optional(number({ min: -90, max: 90, unit: 'deg' }), 'The latitude there.'),
};

export type PreviewConfig = Values<typeof fields>;

export const pictureOptionsOf = (config: PreviewConfig): PictureOptions => ({
  ...(config.time === null
    ? { sunAzimuth: config.sun_azimuth_degrees, sunElevation: config.sun_elevation_degrees }
    : { time: config.time }),
  ambient: config.ambient ?? undefined,
  size: config.size ?? undefined,
  view: config.view === 'auto' ? undefined : config.view,
  longitude: config.view_longitude ?? undefined,
  latitude: config.view_latitude ?? undefined,
});

/** A canvas and its heights, in three bands. */
const PIXEL_BYTES = 30;

export const preview = outputType({
  type: 'preview',
  description:
    'A lit picture with cast shadows, albedo and photometry. The first also sets what "terrane render" draws.',
  fields,
  async plan(config, scene) {
    const { path, region } = config;
    if (extensionOf(path) !== '.png') refuse('path', `must end in .png, which ${path} does not`);
    if (config.view === 'map' && (config.view_longitude ?? config.view_latitude) !== null)
      refuse('view', 'is map, which has no view_longitude or view_latitude; leave them out, or use globe');
    const grid = region ? within('region', () => gridOf(region, scene.body)) : scene.mainGrid();
    const picture = await planPicture(scene, grid, pictureOptionsOf(config));
    const { window, spacingM } = picture;
    return {
      paths: [path],
      coverage: {
        window,
        spacingM,
        ground: await scene.groundToDraw(window),
        grid: picture.view === 'map' ? picture.grid : undefined,
      },
      picture,
      partCount: 1,
      costNs: picture.reliefNs + picture.paintNs,
      bytesPerPart: picture.width * picture.height * PIXEL_BYTES,
      part() {
        throw new Error('A picture has no parts of its own; it is drawn over a pool');
      },
      async write(parts, create) {
        const file = create(path);
        for await (const png of parts) file.append(png as Uint8Array);
      },
    };
  },
});
