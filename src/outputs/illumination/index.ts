import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import { number, text } from '../../core/input/fields.ts';
import { HOUR_MS, parseTime } from '../../core/input/time.ts';
import { gridCoverage, outputType } from '../output.ts';
import { rasterFields } from '../raster.ts';

/** Over a century of hours. */
const MOST_MOMENTS = 1e6;

export const illumination = outputType({
  type: 'illumination',
  description:
    "Light over a period, as three bands of a float32 GeoTIFF: the mean share of the sun's disc in view, which is 0 in permanent shadow; the longest night in hours; and the share of the time with the Earth in view.",
  fields: {
    ...rasterFields,
    from: text({}, 'The start, in UTC, such as "2027-01-01" or "2027-01-01T06:00Z".'),
    to: text({}, 'The end, which is not itself counted. The same as `from` gives that one moment.'),
    step_hours: number({ default: 1, above: 0, unit: 'h' }, 'Between the moments at which the sky is looked at.'),
    height: number({ default: 0, min: 0, max: 10_000, unit: 'm' }, 'Of the panel or the antenna above the ground.'),
  },
  async plan(config, scene) {
    const { step_hours: stepHours, height: mastM } = config;
    const [fromMs, toMs] = (['from', 'to'] as const).map((field) => within(field, () => parseTime(config[field])));
    if (toMs < fromMs) refuse('to', `is before from (${config.from})`);
    const count = Math.max(1, Math.ceil((toMs - fromMs) / (stepHours * HOUR_MS) - 1e-9));
    if (count > MOST_MOMENTS)
      refuse(
        'step_hours',
        `gives ${formatNumber(count)} moments, over the limit of ${formatNumber(MOST_MOMENTS)}; raise it`,
      );
    const timesMs = new Float64Array(count).map((_, step) => fromMs + step * stepHours * HOUR_MS);
    const asked = await gridCoverage(config.region, scene);
    const coverage = { ...asked, ground: await scene.groundToDraw(asked.window) };
    return (await import('./plan.ts')).planIllumination(config, scene, coverage, { timesMs, stepHours, mastM });
  },
});
