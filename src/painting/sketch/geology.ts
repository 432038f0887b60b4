/** The legend's numbers over a world's outline, as erosion takes them. */
import { sharedArray } from '../../core/shared-array.ts';
import { unitNoise } from '../../processes/cylinder-noise.ts';
import { type Geology, LEAST_RATE_M_PER_YR } from '../../processes/erosion/law.ts';
import type { LandGrid } from '../../processes/land.ts';
import { readNoise } from '../../processes/sampling.ts';
import { limitOf } from '../geology/angles.ts';
import type { Fabric } from '../geology/fabric.ts';
import { ratesOf } from '../geology/rates.ts';
import type { Plan } from '../plan/planner.ts';
import { type Legend, NO_CLASS } from '../settings/legend.ts';

/** Within a province the rock still varies: by this much in the log of its erodibility, over about this distance. */
const UNEVENNESS = 0.35;
const UNEVEN_M = 3000;

export class Geologist {
  private readonly unevenness: Float32Array;
  readonly runoff: Float32Array;
  /** 1 at each node where faults were held to the angle of repose. */
  held: Uint8Array = new Uint8Array();

  constructor(
    private readonly plan: Plan,
    grid: LandGrid,
    private readonly fabric: Fabric,
  ) {
    const { seed, planet } = plan.manifest;
    const noise = unitNoise(seed, 'uneven', Math.max(UNEVEN_M, 24 * grid.cellM), 3, 0.8);
    const size = planet.lithology_wavelength_km > 0 ? UNEVENNESS : 0;
    this.unevenness = readNoise(noise, grid, { column: 0, row: 0, ...grid }, 2).map((value) => size * value);
    this.runoff = sharedArray(Float32Array, fabric.home.length).fill(1);
  }

  /** Every land class of the legend must have its rate. */
  geologyOf(legend: Legend): Geology {
    const { fabric, unevenness, runoff } = this;
    const { manifest, faults } = this.plan;
    const { home, lattice } = fabric;
    const { upliftMmYr, kMult, held } = ratesOf(fabric, legend, manifest, faults);
    const [upliftMPerYr, ratesMPerYr, limits] = [0, 1, 2].map(() =>
      sharedArray(Float32Array, home.length).fill(LEAST_RATE_M_PER_YR),
    );
    limits.fill(1);
    for (let node = 0; node < home.length; node++) {
      if (home[node] === NO_CLASS) continue;
      const { repose_deg, lithology_mix } = legend.classes[home[node]];
      const erodibility = kMult[node] * Math.exp(unevenness[node] * (lithology_mix ?? 1));
      upliftMPerYr[node] = Math.max(upliftMmYr[node] / 1000, LEAST_RATE_M_PER_YR);
      ratesMPerYr[node] = upliftMPerYr[node] / erodibility;
      limits[node] = limitOf(repose_deg ?? manifest.pipeline.fluvial.repose_deg, erodibility);
    }
    this.held = held;
    return { width: lattice.width, height: lattice.height, upliftMPerYr, ratesMPerYr, limits, runoff };
  }
}
