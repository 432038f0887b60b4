/** The gravity and the sun where an export lies. */
import { formatNumber, within } from '../../core/input/errors.ts';
import { RADIANS_PER_DEGREE as RADIANS, wrap } from '../../core/math/curves.ts';
import { type Sun, turned } from '../../surface/lighting.ts';
import { sunAt } from '../../surface/sky.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { type Planet, planetOfRadius, radiusOf } from '../../terrain/bodies/planets.ts';
import { PICTURE_DEFAULTS } from '../picture/plan.ts';
import type { PreviewConfig } from '../preview.ts';
import type { Project } from '../project.ts';
import type { Request } from './request.ts';
import type { Pair } from './sheet.ts';

export interface Setting {
  readonly gravityMPerS2: number;
  /** What that rests on, if it is a guess. */
  readonly guess?: string;
  /** Its azimuth is from the export's north. */
  readonly sun: Sun;
}

/** Mean surface gravity in m/s², from NASA's planetary fact sheets. */
const GRAVITIES: Record<Planet, number> = { Mercury: 3.7, Venus: 8.87, Earth: 9.80665, Moon: 1.62, Mars: 3.73 };
const GRAVITATIONAL_CONSTANT = 6.6743e-11;
/** In kg/m³: between that of rubble piles and that of solid stone. */
const USUAL_DENSITY = 2000;
/** Three hours after noon. */
const HOUR_ANGLE = 45 * RADIANS;

function gravityOf(body: Body): Omit<Setting, 'sun'> {
  const radiusM = radiusOf(body);
  const planet = radiusM === Infinity ? 'Earth' : planetOfRadius(radiusM);
  if (planet) return { gravityMPerS2: GRAVITIES[planet] };
  return {
    gravityMPerS2: Number(((4 / 3) * Math.PI * GRAVITATIONAL_CONSTANT * USUAL_DENSITY * radiusM).toPrecision(3)),
    guess: `that of a ball of ${USUAL_DENSITY} kg/m³ and ${formatNumber(Math.round(radiusM))} m radius`,
  };
}

/** At an equinox, so that it is one that the place can have. */
function afternoonSun(latitudeDegrees: number): Sun {
  const [sine, cosine] = [Math.sin, Math.cos].map((of) => of(latitudeDegrees * RADIANS));
  return {
    azimuthDegrees: Math.atan2(-Math.sin(HOUR_ANGLE), -sine * Math.cos(HOUR_ANGLE)) / RADIANS,
    elevationDegrees: Math.asin(cosine * Math.cos(HOUR_ANGLE)) / RADIANS,
  };
}

async function trueSunOf({ body, config }: Project, [x, y]: Pair, time: string | null): Promise<Sun> {
  if (time !== null) return within('--time', () => sunAt(body, x, y, time));
  const preview = config.outputs.find(({ type }) => type === 'preview') as PreviewConfig | undefined;
  if (preview?.time) return sunAt(body, x, y, preview.time);
  if (preview) return { azimuthDegrees: preview.sun_azimuth_degrees, elevationDegrees: preview.sun_elevation_degrees };
  const latitude = body.whole ? y : body.projection?.toLonLat(x, y)[1];
  if (latitude !== undefined) return afternoonSun(latitude);
  return { azimuthDegrees: PICTURE_DEFAULTS.sunAzimuth, elevationDegrees: PICTURE_DEFAULTS.sunElevation };
}

export async function settingOf(project: Project, origin: Pair, { gravity, time }: Request): Promise<Setting> {
  const sun = turned(await trueSunOf(project, origin, time), trueNorthDegrees(project.body, ...origin));
  const [azimuthDegrees, elevationDegrees] = [wrap(sun.azimuthDegrees, 360), sun.elevationDegrees].map((degrees) =>
    Number(degrees.toFixed(4)),
  );
  return {
    ...(gravity === null ? gravityOf(project.body) : { gravityMPerS2: gravity }),
    sun: { azimuthDegrees, elevationDegrees },
  };
}
