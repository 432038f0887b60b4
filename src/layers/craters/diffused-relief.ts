import { lerp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { DiffusedShape, INTERVALS, type Stage, stageOf } from './diffusion.ts';
import type { Morphometry } from './morphometry.ts';
import type { Profile } from './profiles.ts';
import { type Dimensions, extremesOf, freshMeasurements, type Relief } from './relief.ts';
import type { Terms } from './terms.ts';

/** Where proportions change with size, shapes are solved this many times for each doubling, and blended between. */
const SHAPES_PER_OCTAVE = 8;
/** Simple craters take the shape of one this wide, so that all with the same proportions share a solution. */
const MODEL_DIAMETER_M = 1000;

/** A range of diameters with no jump in the morphometry, and the shapes at its two ends. */
interface Span {
  lowM: number;
  highM: number;
  low: DiffusedShape;
  high: DiffusedShape;
}

/** Craters worn by diffusion. Wear is the stage of the solution, as `stageOf` gives it. */
export class DiffusedRelief implements Relief {
  private readonly shapes = new Map<string, DiffusedShape>();
  private readonly spans = new Map<number, Span[]>();

  constructor(
    private readonly diffusionAgeM2: (diameterM: number, ageGyr: number) => number,
    private readonly reach: number,
    private readonly profile: Profile,
    private readonly morphometry: Morphometry,
  ) {}

  wearOf(diameterM: number, ageGyr: number, rate = 1): number {
    return stageOf((rate * this.diffusionAgeM2(diameterM, ageGyr)) / diameterM ** 2 || 0);
  }

  reachRadii(): number {
    return this.reach;
  }

  describe(diameterM: number, wear: number, weight: number, terms: Terms): void {
    // Until the first stage the exact fresh profile counts, because a table would blunt its crest.
    if (wear < 1) terms.pieces(this.fresh(diameterM), weight * (1 - wear));
    if (wear === 0) return;
    const stage = Math.max(1, wear);
    const span = this.spanOf(diameterM);
    const share = shareAlong(span, diameterM);
    const heightM = weight * Math.min(1, wear) * diameterM;
    const reachM = (this.reach * diameterM) / 2;
    addStage(span.low, stage, heightM * (1 - share), reachM, terms);
    if (share > 0) addStage(span.high, stage, heightM * share, reachM, terms);
  }

  measure(diameterM: number, wear: number): Dimensions {
    const span = this.spanOf(diameterM);
    const stage = Math.max(1, wear);
    const whole = Math.floor(stage);
    const share = shareAlong(span, diameterM);
    const low = blended(span.low.stage(whole), span.low.stage(whole + 1), stage - whole);
    const standing = blended(low, blended(span.high.stage(whole), span.high.stage(whole + 1), stage - whole), share);
    let floorDepthM = -diameterM * standing.floor;
    let rimHeightM = diameterM * standing.rim;
    let crestM = diameterM * standing.crest;
    if (wear < 1) {
      const [freshFloorM, freshRimM] = extremesOf(this.fresh(diameterM), diameterM);
      floorDepthM = lerp(freshFloorM, floorDepthM, wear);
      rimHeightM = lerp(freshRimM, rimHeightM, wear);
      crestM = lerp(freshRimM, crestM, wear);
    }
    const depthM = crestM + floorDepthM;
    const freshness = wear === 0 ? 1 : Math.min(1, depthM / this.morphometry.depthM(diameterM));
    return { floorDepthM, rimHeightM, depthRatio: depthM / diameterM, freshness };
  }

  freshness(diameterM: number, wear: number): number {
    return this.measure(diameterM, wear).freshness;
  }

  private fresh(diameterM: number): Profile {
    return this.profile.select(freshMeasurements(diameterM, this.morphometry, this.profile));
  }

  private spanOf(diameterM: number): Span {
    const step = Math.floor(Math.log(diameterM) * (SHAPES_PER_OCTAVE / Math.LN2)) | 0;
    const spans = this.spans.get(step) ?? this.solveSpans(step);
    return spans.length > 1 && diameterM >= spans[1].lowM ? spans[1] : spans[0];
  }

  private solveSpans(step: number): Span[] {
    const [lowM, highM] = [step, step + 1].map((edge) => power(2, edge / SHAPES_PER_OCTAVE));
    const edges = [lowM, ...this.morphometry.breaksM.filter((breakM) => breakM > lowM && breakM < highM), highM];
    const spans = edges.slice(1).map((end, i) => ({
      lowM: edges[i],
      highM: end,
      low: this.shapeAt(edges[i]),
      high: this.shapeAt(end * (1 - 1e-9)),
    }));
    this.spans.set(step, spans);
    return spans;
  }

  private shapeAt(diameterM: number): DiffusedShape {
    const { freshDepthM, freshRimM, isComplex } = freshMeasurements(diameterM, this.morphometry, this.profile);
    // Rounded, so that the shape under a key is the same whichever diameter asked for it first.
    const [depthRatio, rimRatio, modelM] = [
      freshDepthM / diameterM,
      freshRimM / diameterM,
      isComplex ? diameterM : MODEL_DIAMETER_M,
    ].map((value) => Number(value.toPrecision(7)));
    const key = `${depthRatio} ${rimRatio} ${modelM}`;
    let shape = this.shapes.get(key);
    if (!shape) {
      const model = {
        diameterM: modelM,
        freshDepthM: depthRatio * modelM,
        freshRimM: rimRatio * modelM,
        freshness: 1,
        isComplex,
      };
      const radii = new Float64Array(INTERVALS + 1).map((_, node) => (node * this.reach) / INTERVALS);
      shape = new DiffusedShape(
        this.profile
          .select(model)
          .heightsAt(radii)
          .map((heightM) => heightM / modelM),
        this.reach,
      );
      this.shapes.set(key, shape);
    }
    return shape;
  }
}

type Extremes = Omit<Stage, 'nodes'>;

const blended = (from: Extremes, to: Extremes, share: number): Extremes => ({
  floor: lerp(from.floor, to.floor, share),
  crest: lerp(from.crest, to.crest, share),
  rim: lerp(from.rim, to.rim, share),
});

const shareAlong = ({ lowM, highM, low, high }: Span, diameterM: number): number =>
  low === high ? 0 : (diameterM - lowM) / (highM - lowM);

function addStage(shape: DiffusedShape, stage: number, heightM: number, reachM: number, terms: Terms): void {
  const whole = Math.floor(stage);
  terms.tables(shape.stage(whole).nodes, shape.stage(whole + 1).nodes, stage - whole, heightM, reachM);
}
