import { smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { BEDROCK } from '../../terrain/cover.ts';
import { Fade } from '../../terrain/fade.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { chartsOf } from '../shared/anchor.ts';
import type { Border, Pattern, Sheet } from '../shared/chart.ts';
import { Exposure } from '../shared/exposure.ts';
import { PatternNoise } from '../shared/pattern-noise.ts';
import { type PavementConfig, pavementFields } from './schema.ts';

/** How far the crack between two patches of a whole body wanders, in plates. */
const MEANDER_PLATES = 5;

export const pavement = layerType({
  type: 'pavement',
  description: 'Breaks the ground into tilted plates of bedrock, with cracks or ridges between them.',
  fields: pavementFields,
  create(config, { body, beneath }) {
    const fade = new Fade(config.fade);
    const exposure = config.exposure && new Exposure(config.exposure, beneath, config.exposure_spacing);
    const octaves = Array.from({ length: config.octaves }, (_, index) => new PlateOctave(config, index, fade));
    const resolvedAt = (spacingM: number) => octaves.filter(({ sizeM }) => fade.weight(sizeM, spacingM) > 0);
    const [coarsest] = octaves;
    const charts = chartsOf(config, body, {
      joinM: Math.max(coarsest.spanM / 2, coarsest.leastStepM(Infinity)),
      meanderM: MEANDER_PLATES * config.plate_size,
    });
    const pattern: Pattern = {
      laysMaterial: true,
      needsChart: (spacingM) => resolvedAt(spacingM).length > 0,
      draw(sheets, samples, heights, cover) {
        const { count, spacingM, scratch } = samples;
        const resolved = resolvedAt(spacingM);
        if (resolved.length === 0 && !cover) return;
        const shown = scratch.array(Float64Array, count).fill(1);
        exposure?.read(samples, shown);
        for (let i = 0; i < count; i++) if (Number.isNaN(heights[i])) shown[i] = 0;
        cover?.layAll(BEDROCK, shown);
        if (sheets.length > 1) coarsest.crackBetween(sheets, spacingM, shown, heights);
        for (const { charted, border } of sheets) {
          const own = border ? coarsest.within(border, samples, shown) : shown;
          const seeds = scratch.array(Int32Array, count).fill(stream(config.seed, 'plates'));
          for (const octave of resolved) scratch.scoped(() => octave.add(charted, seeds, own, heights));
        }
      },
    };
    return {
      laysMaterial: true,
      costNs: (spacingM) => 2 + 20 * resolvedAt(spacingM).length,
      apply: (samples, heights, cover) => charts.apply(pattern, samples, heights, cover),
    };
  },
});

/** One generation of plates. Each plate seeds its own next generation, so finer cracks stop at its edge. */
class PlateOctave {
  readonly sizeM: number;
  private readonly scale: number;
  /** Bends east, bends north, and the unevenness of the cracks' width. */
  private readonly noises: PatternNoise[];

  constructor(
    private readonly config: PavementConfig,
    index: number,
    private readonly fade: Fade,
  ) {
    const sizeM = config.plate_size / power(config.lacunarity, index);
    const warpM = config.warp * sizeM;
    this.sizeM = sizeM;
    this.scale = power(config.gain, index);
    const bends = (axis: string) =>
      new PatternNoise(config.seed, `bend ${axis} ${index}`, [
        [3 * sizeM, warpM],
        [0.75 * sizeM, 0.35 * warpM],
        [0.19 * sizeM, 0.13 * warpM],
      ]);
    const unevenness = Math.min(0.6, 4 * config.warp);
    const widths = new PatternNoise(config.seed, `crack width ${index}`, [
      [1.3 * sizeM, unevenness],
      [0.27 * sizeM, unevenness / 2],
    ]);
    this.noises = [bends('east'), bends('north'), widths];
  }

  /** The width of a crack, with its worn edges. */
  get spanM(): number {
    return this.scale * (this.config.crack_width + 2 * this.config.edge_rounding);
  }

  /** Steps between plates are at least two samples wide, or they would be jagged where cracks have faded. */
  leastStepM(spacingM: number): number {
    return Math.min(0.25 * this.sizeM, spacingM);
  }

  /** The depth that a crack is drawn with at a spacing. */
  depthM(spacingM: number): number {
    const { raised, crack_depth } = this.config;
    return (raised ? -1 : 1) * this.scale * crack_depth * this.fade.weight(this.spanM, spacingM);
  }

  /** Cuts the crack that parts sheets. */
  crackBetween(sheets: Sheet[], spacingM: number, shown: Float64Array, heights: Float64Array): void {
    const depthM = this.fade.weight(this.sizeM, spacingM) * this.depthM(spacingM);
    for (let i = 0; i < heights.length; i++) {
      let onPlate = 0;
      for (const { border } of sheets)
        if (border) onPlate += smoothstep(border.depthsM[i] / Math.min(border.joinM, this.spanM / 2));
      heights[i] -= depthM * shown[i] * (1 - onPlate);
    }
  }

  /** How much of a sheet's plates shows, when they end at its border as they would at a crack. */
  within({ depthsM, joinM }: Border, { spacingM, scratch }: Samples, shown: Float64Array): Float64Array {
    const edgeM = Math.min(joinM, Math.max(this.spanM / 2, this.leastStepM(spacingM)));
    const left = scratch.array(Float64Array, shown.length);
    for (let i = 0; i < left.length; i++) left[i] = shown[i] * smoothstep(depthsM[i] / edgeM);
    return left;
  }

  add(charted: Samples, seeds: Int32Array, shown: Float64Array, heights: Float64Array): void {
    const { config, fade, sizeM, spanM, scale } = this;
    const { spacingM, coordinates, count, scratch } = charted;
    const record = Float64Array.of(
      1 / sizeM,
      config.jitter,
      spanM / 2 / sizeM,
      this.leastStepM(spacingM) / sizeM,
      this.depthM(spacingM),
      scale * config.max_step,
      Math.tan(scale * config.max_tilt) * sizeM,
      fade.weight(sizeM, spacingM),
    );
    const inputs = [record, coordinates.x, coordinates.y, ...this.noises.map((noise) => noise.over(charted))];
    const [settings, xs, ys, warpsX, warpsY, widenings] = inputs.map((values) => scratch.addressOf(values));
    scratch.kernels.addPlates({ record: settings, xs, ys, warpsX, warpsY, widenings, count, seeds, shown, heights });
  }
}
