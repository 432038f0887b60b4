/** Ripples and grainflows on the GPU. */
import { RIPPLES_FORMULAS } from '../../core/kernels/device/formulas.generated.ts';
import { Layout } from '../../core/kernels/device/words.ts';
import { FeatureList } from '../../terrain/device/features.ts';
import { putAxis, putFractal } from '../../terrain/device/fractal.ts';
import type { Batch } from '../../terrain/device/recording.ts';
import { X, Y } from '../../terrain/features/table.ts';
import { CHART } from '../shared/chart.ts';
import type { Grainflows } from './grainflows.ts';
import { END, FORK_CORE, type Ripples } from './ripples.ts';

/** `slopes` are the addresses of the dunes' gradient at each sample, east and north. It is read on the CPU. */
const RIPPLES = new Layout('Ripples', {
  forks: 'u32',
  coreM: 'f32',
  noises: 'vec4<u32>',
  slopes: 'vec2<u32>',
  waves: 'u32',
  windEast: 'f32',
  windNorth: 'f32',
  wavelengthM: 'f32',
  heightM: 'f32',
  leeFraction: 'f32',
  coupling: 'f32',
  straightening: 'f32',
  stossGradient: 'f32',
  slipGradient: 'f32',
});

export const RIPPLE_WGSL = /* wgsl */ `
${RIPPLES_FORMULAS}${RIPPLES.wgsl}

fn ripplesAt(record: u32, sample: Sample, duneM: f32) -> f32 {
  let ripples = readRipples(record);
  let noises = fractalsAt(ripples.noises, sample);
  var search = searchOf(ripples.forks, sample);
  // The direction of the forks' product, and the crest's share of its height.
  var forks = vec3f(1, 0, 1);
  while (findNext(&search)) {
    let end = vectorAt(search.record);
    let at = search.apart;
    let reachM = reachOf(search.site);
    let fork = vec2(forkReal(at.x, at.y, end.x, end.y, reachM), forkImaginary(at.x, at.y, end.x, end.y, reachM));
    let product = complexProduct(forks.xy, fork);
    forks = vec3(product / max(length(product), 1e-18), forks.z * forkShare(at.x, at.y, end.x, end.y, ripples.coreM));
  }
  let wind = vec2(ripples.windEast, ripples.windNorth);
  let slope = vec2(numberAt(ripples.slopes.x + sample.index), numberAt(ripples.slopes.y + sample.index));
  let bend = noises.x * (1 - ripples.straightening * flankShare(length(slope), dot(slope, wind), ripples.stossGradient));
  let phase = along(ripples.waves, search.place).fraction - ripples.coupling * duneM / ripples.wavelengthM;
  let waves = wind - ripples.coupling * slope;
  let vigour = rippleVigour(noises.y, length(slope) / ripples.slipGradient, waves.x, waves.y);
  return ripples.heightM * vigour * rippleProfile(phase + bend + angleTurns(forks.y, forks.x), ripples.leeFraction, forks.z);
}`;

export function recordRipples(ripples: Ripples, charted: Batch): number {
  const { words, samples, places } = charted;
  const { forks } = ripples;
  const settings = ripples.settingsAt(samples.spacingM);
  const { windEast, windNorth, wavelengthM } = settings;
  const list = new FeatureList(charted);
  if (forks) {
    const { values, end, stride } = forks.near(CHART.discAround(samples.window));
    for (let at = 0; at < end; at += stride) {
      const fork = words.putFloats(values.subarray(at + END, at + END + 2));
      list.add(values[at + X], values[at + Y], forks.reachM(values, at), fork);
    }
  }
  const { east, north } = ripples.slopes.over(samples);
  return RIPPLES.put(words, {
    ...settings,
    forks: list.finish(),
    coreM: FORK_CORE * wavelengthM,
    noises: [putFractal(places, ripples.bends.fractal), putFractal(places, ripples.vigour.fractal), 0, 0],
    slopes: [words.putFloats(east), words.putFloats(north)],
    waves: putAxis(places, [windEast / wavelengthM, windNorth / wavelengthM, 0, 0]),
  });
}

/** `weights` is the address of how much each sample is on a slip face. */
const GRAINFLOWS = new Layout('Grainflows', { flows: 'u32', weights: 'u32', thicknessM: 'f32' });
const FLOW = new Layout('Flow', { downhill: 'vec2<f32>', scarM: 'vec2<f32>', lobeM: 'vec2<f32>' });

export const GRAINFLOW_WGSL = /* wgsl */ `
${GRAINFLOWS.wgsl}${FLOW.wgsl}

fn grainflowsAt(record: u32, sample: Sample) -> f32 {
  let grainflows = readGrainflows(record);
  var scar = 0.0;
  var lobe = 0.0;
  var search = searchOf(grainflows.flows, sample);
  while (findNext(&search)) {
    let flow = readFlow(search.record);
    let apart = seenFrom(flow.downhill, search.apart.xy);
    let downM = apart.x + (flow.scarM.x + flow.lobeM.x) / 2;
    if (downM < flow.scarM.x) { scar = max(scar, scarDepth(downM / flow.scarM.x, 2 * apart.y / flow.scarM.y)); }
    else { lobe = max(lobe, lobeHeight((downM - flow.scarM.x) / flow.lobeM.x, 2 * apart.y / flow.lobeM.y)); }
  }
  return grainflows.thicknessM * numberAt(grainflows.weights + sample.index) * (lobe - scar);
}`;

/** Returns 0 where the batch meets no slip face. */
export function recordGrainflows(grainflows: Grainflows, charted: Batch): number {
  const { words, samples } = charted;
  const weights = grainflows.slipFacesOver(samples);
  if (!weights) return 0;
  const list = new FeatureList(charted);
  grainflows.forEachNear(CHART.discAround(samples.window), samples.spacingM, (flow) => {
    const record = FLOW.put(words, {
      downhill: [flow.cos, flow.sin],
      scarM: [flow.scarLengthM, flow.scarWidthM],
      lobeM: [flow.lobeLengthM, flow.lobeWidthM],
    });
    list.add(flow.x, flow.y, flow.reachM, record);
  });
  const thicknessM = grainflows.thicknessM(samples.spacingM);
  return GRAINFLOWS.put(words, { flows: list.finish(), weights: words.putFloats(weights), thicknessM });
}
