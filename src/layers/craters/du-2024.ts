/** The spectrum of a fresh lunar crater's rim (Du, Minton, Blevins, Fassett and Huang 2024, Table 2 and eq. 4). */
import { clamp } from '../../core/math/curves.ts';
import { mix, normal } from '../../core/math/hash.ts';

export const DU_HARMONICS = 511;
/** The authors traced each rim with this many points. */
const VERTICES = 5000;
/** The standard deviation of each harmonic's lg power about the fit. */
const SCATTER = 0.55;

type Fit = readonly [perKilometre: number, intercept: number, deviation: number];

/** Up to 20 km, and above: the short waves' slope, lg wavelength and lg power at the break, lg power of harmonics 2 and 1. */
// biome-ignore format: a table
const FITS: readonly (readonly [Fit, Fit])[] = [
  [[-0.022, 3.3, 0.54], [-0.00019, 2.9, 0.22]],
  [[0.01, -0.57, 0.27], [-0.00035, -0.36, 0.27]],
  [[0.043, 0.59, 0.55], [0.01, 1.2, 0.75]],
  [[0.055, 2.3, 0.58], [-0.0026, 3.5, 0.44]],
  [[0.066, -1.1, 1], [0.0062, 0.059, 0.69]],
];

const LG_WAVELENGTHS = Array.from({ length: DU_HARMONICS + 1 }, (_, k) => Math.log10((2 * Math.PI) / k));

/** Each harmonic's amplitude in radii. With a hash, the fits and the harmonics scatter as measured. */
export function duSpectrum(diameterM: number, hash: number | undefined): (harmonic: number) => number {
  const kilometres = clamp(diameterM / 1000, 1, 140);
  const deviate = (draw: number) => (hash === undefined ? 0 : normal(mix(hash, draw)));
  const [slope, atBreak, breakPower, second, first] = FITS.map((fits, index) => {
    const fit = fits[kilometres > 20 ? 1 : 0];
    return fit[0] * kilometres + fit[1] + fit[2] * deviate(-1 - index);
  });
  return (k) => {
    const beyond = LG_WAVELENGTHS[k] - atBreak;
    const rise = beyond >= 0 ? (second - breakPower) / (LG_WAVELENGTHS[2] - atBreak) : slope;
    const power = (k === 1 ? first : k === 2 ? second : breakPower + rise * beyond) + SCATTER * deviate(k);
    return Math.sqrt(2 * Math.PI * Math.exp(Math.LN10 * power)) / VERTICES;
  };
}
