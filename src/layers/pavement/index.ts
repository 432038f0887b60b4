import { kernels, scratch } from '../../kernels/memory.ts';
import { stream } from '../../math/hash.ts';
import { BEDROCK } from '../../terrain/cover.ts';
import { Fade } from '../../terrain/fade.ts';
import { layerType } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { anchored } from '../shared/anchor.ts';
import { Exposure } from '../shared/exposure.ts';
import { PatternNoise } from '../shared/pattern-noise.ts';
import { type PavementConfig, pavementFields } from './schema.ts';

export const pavement = layerType({
  type: 'pavement',
  description: 'Breaks the ground into tilted plates of bedrock, with cracks or ridges between them.',
  fields: pavementFields,
  create(config, { body, beneath }) {
    const fade = new Fade(config.fade);
    const exposure = config.exposure && new Exposure(config.exposure, beneath, config.exposure_spacing);
    const octaves = Array.from({ length: config.octaves }, (_, index) => new PlateOctave(config, index, fade));
    const resolvedAt = (spacingM: number) => octaves.filter(({ sizeM }) => fade.weight(sizeM, spacingM) > 0);
    return anchored(config, body, {
      laysMaterial: true,
      costNs: (spacingM) => 2 + 20 * resolvedAt(spacingM).length,
      apply(charted, heights, cover, onBody) {
        const resolved = resolvedAt(charted.spacingM);
        if (resolved.length === 0 && !cover) return;
        const shown = scratch.array(Float64Array, charted.count).fill(1);
        exposure?.read(onBody, shown);
        for (let i = 0; i < shown.length; i++) if (Number.isNaN(heights[i])) shown[i] = 0;
        cover?.layAll(BEDROCK, shown);
        const seeds = scratch.array(Int32Array, charted.count).fill(stream(config.seed, 'plates'));
        for (const octave of resolved) scratch.scoped(() => octave.add(charted, seeds, shown, heights));
      },
    });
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
    const sizeM = config.plate_size / config.lacunarity ** index;
    const warpM = config.warp * sizeM;
    this.sizeM = sizeM;
    this.scale = config.gain ** index;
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

  add(charted: Samples, seeds: Int32Array, shown: Float64Array, heights: Float64Array): void {
    const { config, fade, sizeM, scale } = this;
    const { spacingM, coordinates, count } = charted;
    const spanM = scale * (config.crack_width + 2 * config.edge_rounding);
    const record = Float64Array.of(
      1 / sizeM,
      config.jitter,
      spanM / 2 / sizeM,
      // Steps between plates are at least two samples wide, or they would be jagged where cracks have faded.
      Math.min(0.25, spacingM / sizeM),
      (config.raised ? -1 : 1) * scale * config.crack_depth * fade.weight(spanM, spacingM),
      scale * config.max_step,
      Math.tan(scale * config.max_tilt) * sizeM,
      fade.weight(sizeM, spacingM),
    );
    const inputs = [record, coordinates.x, coordinates.y, ...this.noises.map((noise) => noise.over(charted))];
    const [settings, xs, ys, warpsX, warpsY, widenings] = inputs.map((values) => scratch.addressOf(values));
    kernels.addPlates(
      settings,
      xs,
      ys,
      warpsX,
      warpsY,
      widenings,
      count,
      seeds.byteOffset,
      shown.byteOffset,
      heights.byteOffset,
    );
  }
}
