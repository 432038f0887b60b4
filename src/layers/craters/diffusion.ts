/**
 * Topographic diffusion of a crater (Culling 1960; Fassett and Thomson 2014). In s = r/D and y = h/D,
 * ∂y/∂τ = y″ + y′/s with τ = κt/D², so one solution for a fresh shape serves every age.
 */

export const INTERVALS = 600;
/** Profiles are kept at τ = 0 and at this many values, evenly spaced in log τ. */
const STAGES = 160;
const FIRST_TAU = 1e-5;
const LAST_TAU = 0.5;
const LOG_RATIO = Math.log(LAST_TAU / FIRST_TAU) / (STAGES - 1);
const STEPS_PER_STAGE = 2;
const STEPS_TO_FIRST_STAGE = 8;
/** A profile's far tail is set to 0, because processors are many times slower on subnormal numbers. */
const NEGLIGIBLE = 1e-15;

/** A stage's number, with the share of the way to the next. Stage 0 is the fresh shape. */
export function stageOf(tau: number): number {
  return tau < FIRST_TAU ? tau / FIRST_TAU : Math.min(STAGES, 1 + Math.log(tau / FIRST_TAU) / LOG_RATIO);
}

/** One stage's profile, over the diameter. */
export interface Stage {
  /** From node −1 to `INTERVALS` + 2, as the kernel reads them. */
  readonly nodes: Float32Array;
  /** The lowest point within the rim. */
  readonly floor: number;
  /** The highest point from half a radius out, and from 0.7 to 1.3 radii. */
  readonly crest: number;
  readonly rim: number;
}

/** Solves only as far as the oldest crater asked for. */
export class DiffusedShape {
  private readonly stages: Stage[] = [];
  private current: Float64Array;
  private previous: Float64Array;
  private tau = 0;
  private lastStep = Number.POSITIVE_INFINITY;
  private readonly factors = new Float64Array(INTERVALS);

  /** `fresh` holds y at `INTERVALS` + 1 nodes from the centre to the reach, where it is held at 0. */
  constructor(
    fresh: Float64Array,
    private readonly reachRadii: number,
  ) {
    this.current = fresh.slice();
    this.current[INTERVALS] = 0;
    this.previous = this.current.slice();
    this.record();
  }

  stage(index: number): Stage {
    const wanted = Math.min(index, STAGES);
    return wanted < this.stages.length ? this.stages[wanted] : this.solveTo(wanted);
  }

  private solveTo(wanted: number): Stage {
    while (this.stages.length <= wanted) {
      const target = FIRST_TAU * Math.exp((this.stages.length - 1) * LOG_RATIO);
      const steps = this.tau === 0 ? STEPS_TO_FIRST_STAGE : STEPS_PER_STAGE;
      for (let step = 0; step < steps; step++) this.advance((target - this.tau) / steps);
      this.tau = target;
      this.record();
    }
    return this.stages[wanted];
  }

  /**
   * One step of the second-order backward formula for uneven steps, which damps the crest's kink as backward Euler
   * does, with a tenth of the steps. The first step is backward Euler.
   */
  private advance(step: number): void {
    const { current, previous: next, factors } = this;
    const ratio = step / this.lastStep;
    const memory = (ratio * ratio) / (1 + 2 * ratio);
    const rate = (step * (1 + ratio)) / (1 + 2 * ratio) / (this.reachRadii / 2 / INTERVALS) ** 2;
    // The Thomas algorithm. The centre has no inner neighbour, and four times the pull of its outer one.
    for (let i = 0; i < INTERVALS; i++) {
      const inner = i === 0 ? 0 : rate * (1 - 0.5 / i);
      const outer = i === 0 ? 4 * rate : rate * (1 + 0.5 / i);
      const known = current[i] + memory * (current[i] - next[i]);
      const pivot = 1 / (1 + inner + outer - (i === 0 ? 0 : inner * factors[i - 1]));
      factors[i] = outer * pivot;
      next[i] = (known + (i === 0 ? 0 : inner * next[i - 1])) * pivot;
    }
    for (let i = INTERVALS - 1; i >= 0; i--) next[i] += factors[i] * next[i + 1];
    [this.previous, this.current, this.lastStep] = [current, next, step];
  }

  private record(): void {
    const { current } = this;
    const nodes = new Float32Array(INTERVALS + 4);
    for (let i = 0; i <= INTERVALS; i++) nodes[i + 1] = Math.abs(current[i]) < NEGLIGIBLE ? 0 : current[i];
    // Mirrored at the centre, so it is level there; inverted at the edge, so it is exactly 0 there.
    nodes[0] = nodes[2];
    nodes[INTERVALS + 2] = -nodes[INTERVALS];
    let [floor, crest, rim] = [Infinity, -Infinity, -Infinity];
    for (let i = 0; i <= INTERVALS; i++) {
      const x = (i * this.reachRadii) / INTERVALS;
      if (x <= 1) floor = Math.min(floor, current[i]);
      if (x >= 0.5) crest = Math.max(crest, current[i]);
      if (x >= 0.7 && x <= 1.3) rim = Math.max(rim, current[i]);
    }
    this.stages.push({ nodes, floor, crest, rim });
  }
}
