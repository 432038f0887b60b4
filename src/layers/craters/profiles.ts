import { alternative, choice, nested, oneOf, type Parsed } from '../../core/input/fields.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { power } from '../../core/math/power.ts';
import { floorShare, type Morphometry } from './morphometry.ts';
import { PIECE, type Pieces, Sum } from './terms.ts';

const fassettThomsonSchema = alternative(
  'fassett_thomson',
  'The fit to fresh lunar craters of Fassett and Thomson (2014), out to 1.5 radii.',
  {
    rim: oneOf(
      {
        original: 'As published: the inner and outer curves meet at 0.98 radii.',
        at_one_radius: 'The inner curve runs on to 1 radius, and steps down to the outer one.',
        plateau: 'A level crest from 0.98 to 1.02 radii (Fassett et al. 2022).',
      },
      'original',
      'What happens at the crest.',
    ),
  },
);

const martinSchema = alternative(
  'martin_parkes_dunstan',
  'A parabolic bowl with ejecta out to 2 radii, whose crest rounds as it wears (Martin, Parkes and Dunstan 2014).',
  {},
);

const simpleSchema = choice('Simple crater profile', [fassettThomsonSchema, martinSchema]);

export const profileSchema = choice('Crater profile', [
  fassettThomsonSchema,
  martinSchema,
  alternative('complex', 'Gives large craters a flat floor, a central peak and ejecta out to 3 radii.', {
    simple: nested(simpleSchema, { type: 'martin_parkes_dunstan' }, 'For craters too small to be complex.'),
  }),
]);

export type ProfileConfig = Parsed<typeof profileSchema>;

/** A crater's measurements, in metres: as they were when it was fresh, and the share of each that is left. */
export interface Measurements {
  diameterM: number;
  freshDepthM: number;
  freshRimM: number;
  freshness: number;
  isComplex: boolean;
}

const MOST_PIECES = 4;

const REACH_RADII = { fassett_thomson: 1.5, martin_parkes_dunstan: 2, complex: 3 };

/** Heights above the original ground, against x, the distance from the centre in radii. */
export class Profile implements Pieces {
  private readonly simple: Parsed<typeof simpleSchema>;
  readonly pieces = new Float64Array(PIECE * MOST_PIECES);
  pieceCount = 0;
  floorM = 0;
  radiusM = 1;

  constructor(
    private readonly config: ProfileConfig,
    private readonly morphometry: Morphometry,
    private readonly scratch: KernelMemory,
  ) {
    this.simple = config.type === 'complex' ? config.simple : config;
  }

  isComplex(diameterM: number): boolean {
    return this.config.type === 'complex' && diameterM >= this.morphometry.transitionM;
  }

  /** Where a crater's profile ends. */
  reachRadii(diameterM: number): number {
    return REACH_RADII[this.isComplex(diameterM) ? 'complex' : this.simple.type];
  }

  /** Shapes the profile for one crater. */
  select(crater: Measurements): this {
    this.pieceCount = 0;
    this.floorM = Number.NEGATIVE_INFINITY;
    this.radiusM = crater.diameterM / 2;
    if (crater.isComplex) this.complex(crater);
    else if (this.simple.type === 'fassett_thomson') this.fassettThomson(crater, this.simple.rim);
    else this.martinParkesDunstan(crater);
    return this;
  }

  /** The selected profile at a few distances in radii. */
  heightsAt(radii: ArrayLike<number>): Float64Array {
    const { scratch } = this;
    return scratch.scoped(() => {
      const distances = scratch.array(Float64Array, radii.length);
      for (let i = 0; i < radii.length; i++) distances[i] = radii[i] * this.radiusM;
      const heights = scratch.array(Float64Array, radii.length).fill(0);
      new Sum(scratch, distances.byteOffset, radii.length, heights).pieces(this, 1);
      return heights.slice();
    });
  }

  /** c₀ + c₁t + c₂t² + c₃t³ + c₄t⁴ + e/x³ up to x = end, with t = (x − origin) · scale. */
  private piece(end: number, origin: number, scale: number, c0: number, c1 = 0, c2 = 0, c3 = 0, c4 = 0, e = 0): void {
    const { pieces } = this;
    let at = PIECE * this.pieceCount++;
    pieces[at++] = end;
    pieces[at++] = origin;
    pieces[at++] = scale;
    pieces[at++] = c0;
    pieces[at++] = c1;
    pieces[at++] = c2;
    pieces[at++] = c3;
    pieces[at++] = c4;
    pieces[at] = e;
  }

  /** Two cubics in x (Fassett and Thomson 2014, eq. 4). Depth sets a flat floor and never rescales the wall. */
  private fassettThomson({ diameterM: d, freshDepthM, freshRimM, freshness }: Measurements, rim: string): void {
    this.floorM = freshRimM - freshness * freshDepthM;
    if (rim !== 'plateau') this.piece(0.2, 0, 1, -0.181 * d);
    this.piece(
      rim === 'at_one_radius' ? 1 : 0.98,
      0,
      1,
      -0.228809953 * d,
      0.227533882 * d,
      0.083116795 * d,
      -0.039499407 * d,
    );
    if (rim === 'plateau') this.piece(1.02, 0, 1, freshRimM);
    this.piece(1.5, 0, 1, 0.188253307 * d, -0.187050452 * d, 0.01844746 * d, 0.01505647 * d);
  }

  /**
   * Martin, Parkes and Dunstan (2014), eqs. 4 to 10, with the signs and end conditions that make it continuous. With
   * w = x − 1 and K = H + Hr₀ − Hr: a bowl Kw² + 2Kw + Hr₀; a crest rounded from α to β; then ejecta
   * J = E/x³ + (Hr − E)(1 − w) − Ew/8, where E = 0.14 R^0.74 (McGetchin, Settle and Head 1973).
   */
  private martinParkesDunstan({ diameterM, freshDepthM, freshRimM, freshness }: Measurements): void {
    const rimM = freshness * freshRimM;
    const lostM = freshRimM - rimM;
    const bowlM = freshness * freshDepthM + lostM;
    const alpha = -lostM / bowlM;
    const beta = Math.min(1, (1.5 * lostM) / bowlM);
    const ejectaM = ejectaThicknessM(diameterM);
    const slopeM = -(rimM - ejectaM) - ejectaM / 8;
    this.piece(1 + alpha, 1, 1, freshRimM, 2 * bowlM, bowlM);
    if (lostM > 0) {
      const dropM = rimM - (ejectaM / power(1 + beta, 3) + rimM - ejectaM + slopeM * beta);
      this.piece(1, 1, 1, rimM, 0, (bowlM * (1 + alpha)) / alpha);
      this.piece(1 + beta, 1, 1 / beta, rimM, 0, -1.5 * dropM, 0.5 * dropM);
    }
    this.piece(2, 1, 1, rimM - ejectaM, slopeM, 0, 0, 0, ejectaM);
  }

  /** Sizes are published, the shape is a convention: a peak (1 − t²)², a flat floor, a parabolic wall, x⁻³ ejecta. */
  private complex({ diameterM, freshDepthM, freshRimM, freshness }: Measurements): void {
    const [depthM, rimM] = [freshness * freshDepthM, freshness * freshRimM];
    const floorEnd = floorShare(diameterM);
    const peakEnd = this.morphometry.peakRadiusM(diameterM) / this.radiusM;
    const peakM = freshness * this.morphometry.peakHeightM(diameterM);
    this.piece(peakEnd, 0, 1 / peakEnd, rimM - depthM + peakM, 0, -2 * peakM, 0, peakM);
    this.piece(floorEnd, 0, 1, rimM - depthM);
    this.piece(1, floorEnd, 1 / (1 - floorEnd), rimM - depthM, 0, depthM);
    this.piece(3, 0, 1, -rimM / 26, 0, 0, 0, 0, (27 * rimM) / 26);
  }
}

/** At the rim (McGetchin, Settle and Head 1973). */
export const ejectaThicknessM = (diameterM: number): number => 0.14 * power(diameterM / 2, 0.74);
