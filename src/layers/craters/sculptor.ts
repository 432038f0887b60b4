import { byteLengthOf, Cache } from '../../core/cache.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { FALLOFF_SHAPES, smoothstep } from '../../core/math/curves.ts';
import { mix, mixWide, stream } from '../../core/math/hash.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, type FeatureTable, ID } from '../../terrain/features/table.ts';
import { keyOf } from './columns.ts';
import { BLUR_DEVIATIONS, type Form, type Forms } from './forms.ts';
import { AROUND, float32At, type Outline, tabulateAround } from './outline.ts';
import { ejectaThicknessM } from './profiles.ts';
import type { Relief } from './relief.ts';
import type { ApplyConfig } from './schema.ts';
import { Sum } from './terms.ts';

/** A rim's fine harmonics, which move it by a fraction of a sample until then, come in from this many samples across. */
const FINE_FROM_SAMPLES = 128;
/** A narrower blur is widened to fit its band in this many nodes. */
const MOST_BLUR_NODES = 2048;
/** Noise "along the rim" that begins this far in covers the whole bowl. */
const EVERYWHERE = -1e9;

/** The gathered samples in polar blocks, as the kernels take them. Returns their address, within the caller's scope. */
export function polarBlocks({ distances, easts, norths, scratch }: Footprint, count: number, radiusM: number): number {
  const blocks = scratch.reserve(16 * (count + 4));
  scratch.kernels.toPolar({
    distances: distances * 8,
    easts: easts * 8,
    norths: norths * 8,
    count,
    radius: radiusM,
    blocks,
  });
  return blocks;
}

/** Gives a crater that is not plain its heights. */
export class Sculptor {
  private readonly fineTables = new Cache<number, Float32Array>(byteLengthOf);
  private readonly noiseStart: number;
  private readonly textureStart: number;

  constructor(
    private readonly config: ApplyConfig,
    private readonly forms: Forms,
    private readonly relief: Relief,
    private readonly scratch: KernelMemory,
  ) {
    this.noiseStart = stream(config.noise.seed, 'crater noise');
    this.textureStart = stream(config.texture.seed, 'crater texture');
  }

  /** Whether a crater is anything but its round profile at a spacing. Noise shows once its cell is over a sample wide. */
  shows(form: Form, diameterM: number, spacingM: number): boolean {
    const { slope, rim_smoothing, noise } = this.config;
    if (form.outline || form.textureShare > 0 || slope.enabled || rim_smoothing.sigma_radii > 0) return true;
    const spacingRadii = (2 * spacingM) / diameterM;
    return (
      (noise.amplitude > 0 && noise.wavelength_radii > spacingRadii) ||
      (noise.rim_amplitude > 0 && noise.rim_wavelength_radii > spacingRadii)
    );
  }

  /**
   * Adds a crater, times a weight, to the footprint's values, and leaves its distances as those that the profile was
   * read at. Detail too fine for `spacingM` is left out.
   */
  add(
    craters: FeatureTable,
    at: number,
    form: Form,
    weight: number,
    spacingM: number,
    footprint: Footprint,
    count: number,
  ): void {
    const { scratch } = footprint;
    const { config, forms } = this;
    const { top } = scratch;
    const diameterM = craters.values[at + DIAMETER];
    const wear = forms.wearOf(craters, at);
    const lean = config.slope.enabled ? forms.slopes?.of(craters, at) : undefined;
    const { outline } = form;
    const values = footprint.values * 8;

    const blocks = polarBlocks(footprint, count, diameterM / 2);
    const ellipse = outline?.ellipse;
    if (ellipse)
      scratch.kernels.stretchToEllipse({
        blocks,
        count,
        ratio: ellipse.ratio,
        axisEast: ellipse.east,
        axisNorth: ellipse.north,
      });
    if (outline) this.roughen(blocks, count, outline, keyOf(craters, at), diameterM / spacingM);
    if (lean)
      scratch.kernels.offsetFloor({
        blocks,
        count,
        east: lean.floorOffset * lean.upEast,
        north: lean.floorOffset * lean.upNorth,
      });
    if (outline?.marks) this.mark(blocks, count, outline.marks);
    if (outline || lean)
      scratch.kernels.shiftDistances({ blocks, count, radius: diameterM / 2, distances: footprint.distances * 8 });

    this.relief.describe(diameterM, wear, weight, new Sum(scratch, footprint.distances * 8, count, values));
    if (config.rim_smoothing.sigma_radii > 0) this.smoothRim(blocks, count, values, form, diameterM, wear, weight);
    if (lean)
      scratch.kernels.lowerRim({
        blocks,
        count,
        values,
        upEast: lean.upEast,
        upNorth: lean.upNorth,
        loss: lean.rimLoss,
      });
    const id = craters.values[at + ID];
    const spacingRadii = (2 * spacingM) / diameterM;
    this.addNoise(blocks, count, values, id, diameterM, weight, spacingRadii);
    if (form.textureShare > 0)
      this.addTexture(blocks, count, values, id, diameterM, weight * form.textureShare, spacingRadii);
    scratch.top = top;
  }

  private roughen(blocks: number, count: number, { waves }: Outline, key: number, samplesAcross: number): void {
    const { scratch } = this;
    if (!waves) return;
    const { harmonics, most, limit, fine } = waves;
    const fineWeight = fine ? smoothstep(samplesAcross / FINE_FROM_SAMPLES - 1) : 0;
    let table = 0;
    if (fine && fineWeight > 0) {
      const nodes = this.fineTables.get(key) ?? this.fineTables.set(key, tabulateAround(scratch, fine()));
      table = scratch.reserve(nodes.byteLength);
      scratch.float32.set(nodes, table >> 2);
    }
    scratch.kernels.roughenOutline({
      blocks,
      count,
      harmonics: float32At(scratch, harmonics),
      harmonicCount: harmonics.length / 2,
      band: most,
      limit,
      fine: table,
      fineIntervals: AROUND,
      fineWeight,
    });
  }

  private mark(blocks: number, count: number, marks: number[]): void {
    const { scratch } = this;
    const { marks_knots, marks_inner_radii, marks_outer_radii, marks_fade_radii } = this.config.irregularity;
    scratch.kernels.addMarks({
      blocks,
      count,
      table: float32At(scratch, marks),
      knots: marks_knots,
      inner: marks_inner_radii,
      outer: marks_outer_radii,
      fade: marks_fade_radii,
    });
  }

  /** The profile is blurred on nodes anchored at the rim: nodes that moved with the sample would copy its crest into terraces. */
  private smoothRim(
    blocks: number,
    count: number,
    values: number,
    form: Form,
    diameterM: number,
    wear: number,
    weight: number,
  ): void {
    const { scratch } = this;
    const { sigma_radii: sigma, inner_radii: inner, outer_radii: outer, shape, strength } = this.config.rim_smoothing;
    const end = Math.min(outer, this.relief.reachRadii(diameterM) + BLUR_DEVIATIONS * sigma);
    const step = Math.max(sigma / 2, (end - inner) / MOST_BLUR_NODES);
    const first = 1 - step * Math.ceil((1 - inner) / step);
    const intervals = Math.ceil((end - first) / step);
    form.smoothed ??= this.blurred(diameterM, wear, first - step, step, intervals + 3);
    const table = float32At(scratch, form.smoothed);
    scratch.kernels.smoothRim({
      blocks,
      count,
      values,
      smoothed: table,
      intervals,
      first,
      step,
      scale: weight,
      shape: FALLOFF_SHAPES.indexOf(shape),
      inner,
      outer,
      strength,
    });
  }

  private blurred(diameterM: number, wear: number, first: number, step: number, count: number): number[] {
    const { scratch } = this;
    const margin = 2 * BLUR_DEVIATIONS;
    const read = count + 2 * margin;
    const [distances, heights, out] = [
      scratch.reserve(8 * read),
      scratch.reserve(8 * read),
      scratch.reserve(4 * count),
    ];
    for (let node = 0; node < read; node++)
      scratch.float64[(distances >> 3) + node] = (Math.abs(first + (node - margin) * step) * diameterM) / 2;
    scratch.kernels.clear(heights, read);
    this.relief.describe(diameterM, wear, 1, new Sum(scratch, distances, read, heights));
    scratch.kernels.blurNodes(heights, read, out);
    const nodes: number[] = [];
    for (let node = 0; node < count; node++) nodes.push(scratch.float32[(out >> 2) + node]);
    return nodes;
  }

  private addNoise(
    blocks: number,
    count: number,
    values: number,
    id: number,
    diameterM: number,
    weight: number,
    spacing: number,
  ): void {
    const { scratch } = this;
    const { noise } = this.config;
    const { amplitude, rim_amplitude, octaves, gain } = noise;
    const hash = mixWide(this.noiseStart, id);
    const add = (seed: number, height: number, wavelength: number, inner: number, outer: number) =>
      scratch.kernels.addBandNoise({
        blocks,
        count,
        values,
        seed,
        amplitude: weight * height * diameterM,
        spacing,
        wavelength,
        octaves,
        gain,
        inner,
        outer,
      });
    if (amplitude > 0) add(hash, amplitude, noise.wavelength_radii, EVERYWHERE, this.relief.reachRadii(diameterM));
    if (rim_amplitude > 0)
      add(mix(hash, 1), rim_amplitude, noise.rim_wavelength_radii, noise.rim_inner_radii, noise.rim_outer_radii);
  }

  private addTexture(
    blocks: number,
    count: number,
    values: number,
    id: number,
    diameterM: number,
    weight: number,
    spacing: number,
  ): void {
    const { scratch } = this;
    const { wall_streaks, wall_streak_width_radii, ejecta, ejecta_lineation_radii, ejecta_reach_radii } =
      this.config.texture;
    const hash = mixWide(this.textureStart, id);
    if (wall_streaks > 0)
      scratch.kernels.addWallStreaks({
        blocks,
        count,
        values,
        seed: hash,
        amplitude: weight * wall_streaks * diameterM,
        spacing,
        width: wall_streak_width_radii,
      });
    if (ejecta === 0) return;
    const heightM = weight * ejecta * ejectaThicknessM(diameterM);
    scratch.kernels.addEjectaTexture({
      blocks,
      count,
      values,
      seed: mix(hash, 1),
      amplitude: heightM,
      spacing,
      width: ejecta_lineation_radii,
      reach: ejecta_reach_radii,
    });
  }
}
