import { UnitCurve } from '../../core/math/unit-curve.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Joins } from '../shared/atlas.ts';
import { Crest, CrestLines } from './crest-lines.ts';
import { cosinePower, type DuneForm } from './form.ts';
import type { DuneConfig } from './schema.ts';

/** Transverse, barchanoid and linear dunes. Each sample lies between two crests, and takes the higher of their faces. */
export class Ridges implements DuneForm {
  readonly sizeM: number;
  readonly heightM: number;
  readonly spacingM: number;
  /** Ridges end as they do at a gap, and those of the next patch start between them. */
  readonly joins: Joins;
  readonly dyingJoins = 1.3;
  /** The unit vector across the crests. */
  readonly heading: readonly number[];
  readonly lines: CrestLines;
  readonly face: UnitCurve;

  constructor(readonly config: DuneConfig) {
    this.sizeM = this.spacingM = config.wavelength;
    this.heightM = config.height;
    this.joins = { joinM: 0.6 * config.wavelength, meanderM: 8 * config.wavelength };
    const azimuth = config.wind_azimuth + (config.shape === 'linear' ? Math.PI / 2 : 0);
    this.heading = [Math.cos(azimuth), Math.sin(azimuth)];
    this.lines = new CrestLines(config);
    // A linear dune's flank is sharp at the crest and level at the foot.
    this.face =
      config.shape === 'linear'
        ? new UnitCurve((s) => (1 - s) ** 2 * (1 + 0.7 * s))
        : cosinePower(config.stoss_exponent);
  }

  heightsOver(charted: Samples): Float64Array {
    const { wavelength, slip_face_angle, shape } = this.config;
    const isLinear = shape === 'linear';
    const [cos, sin] = this.heading;
    const slipGradient = Math.tan(slip_face_angle);
    const { x: easts, y: norths } = charted.coordinates;
    const heights = charted.scratch.array(Float64Array, charted.count);
    const [behind, ahead] = [new Crest(this.lines), new Crest(this.lines)];
    let lastX = Number.NaN;
    let crest = 0;
    for (let i = 0; i < heights.length; i++) {
      const x = easts[i] * cos + norths[i] * sin;
      const y = norths[i] * cos - easts[i] * sin;
      if (!(Math.abs(x - lastX) < wavelength)) crest = Math.floor(x / wavelength);
      lastX = x;
      for (;;) {
        behind.index = crest;
        ahead.index = crest + 1;
        behind.moveTo(y);
        ahead.moveTo(y);
        if (x < behind.x) crest--;
        else if (x >= ahead.x) crest++;
        else break;
      }
      const leeM = isLinear
        ? behind.height * this.face.at((x - behind.x) / behind.faceM)
        : behind.slipFaceAt(x, y, slipGradient);
      heights[i] = Math.max(leeM, ahead.height * this.face.at((ahead.x - x) / ahead.faceM));
    }
    return heights;
  }
}
