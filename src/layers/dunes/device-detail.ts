/** Ripples and grainflows on the GPU. ripples.kernel.ts and grainflows.ts have the formulas. */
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
  wind: 'vec2<f32>',
  wavelengthM: 'f32',
  heightM: 'f32',
  leeFraction: 'f32',
  coupling: 'f32',
  straightening: 'f32',
  stossGradient: 'f32',
  slipGradient: 'f32',
});

export const RIPPLE_WGSL = /* wgsl */ `
${RIPPLES.wgsl}

// The direction of the forks' product, and the crest's share of its height.
fn forksAt(search: ptr<function, Search>, coreM: f32) -> vec3f {
  var forks = vec3f(1, 0, 1);
  while (findNext(search)) {
    let end = vec2(numberAt((*search).record), numberAt((*search).record + 1));
    let apart = (*search).apart.xy;
    let beyond = dot(apart, apart) - dot(end, end);
    let fade = max(0, 1 - beyond / (square(reachOf((*search).site)) - dot(end, end)));
    let product = complexProduct(forks.xy, vec2(beyond, 2 * seenFrom(end, apart).y * fade * fade));
    let toEnd = min(1, square(min(distance(apart, end), distance(apart, -end)) / coreM));
    forks = vec3(product / max(length(product), 1e-18), forks.z * toEnd * (2 - toEnd));
  }
  return forks;
}

fn ripplesAt(record: u32, sample: Sample, duneM: f32) -> f32 {
  let ripples = readRipples(record);
  let noises = fractalsAt(ripples.noises, sample);
  var search = searchOf(ripples.forks, sample);
  let forks = forksAt(&search, ripples.coreM);
  let slope = vec2(numberAt(ripples.slopes.x + sample.index), numberAt(ripples.slopes.y + sample.index));
  let steepness = length(slope);
  let facing = dot(slope, ripples.wind) / (steepness + 1e-12);
  let sheltered = ease(steepness / ripples.stossGradient) * (1 - max(0, facing));
  let bend = noises.x * (1 - ripples.straightening * sheltered);
  let waves = along(ripples.waves, search.place).fraction - ripples.coupling * duneM / ripples.wavelengthM;
  let t = fract(waves + bend + angleTurns(forks.xy));
  let climbed = min(t / (1 - ripples.leeFraction), (1 - t) / ripples.leeFraction);
  let profile = 0.4 + forks.z * (climbed * climbed * (2 - climbed) - 0.4);
  let crowding = max(1, length(ripples.wind - ripples.coupling * slope));
  let vigour = (0.7 + noises.y) * (1 - 0.8 * ease(2 * steepness / ripples.slipGradient - 1));
  return ripples.heightM * vigour * profile / crowding;
}`;

export function recordRipples(ripples: Ripples, charted: Batch): number {
  const { words, samples, places } = charted;
  const { config, forks } = ripples;
  const { wavelength: wavelengthM, lee_fraction, slope_coupling, flank_straightening } = config.ripples;
  const list = new FeatureList(charted);
  if (forks) {
    const { values, end, stride } = forks.near(CHART.discAround(samples.window));
    for (let at = 0; at < end; at += stride) {
      const fork = words.putFloats(values.subarray(at + END, at + END + 2));
      list.add(values[at + X], values[at + Y], forks.reachM(values, at), fork);
    }
  }
  const wind = [Math.cos(config.wind_azimuth), Math.sin(config.wind_azimuth)];
  const { east, north } = ripples.slopes.over(samples);
  return RIPPLES.put(words, {
    forks: list.finish(),
    coreM: FORK_CORE * wavelengthM,
    noises: [putFractal(places, ripples.bends.fractal), putFractal(places, ripples.vigour.fractal), 0, 0],
    slopes: [words.putFloats(east), words.putFloats(north)],
    waves: putAxis(places, [wind[0] / wavelengthM, wind[1] / wavelengthM, 0, 0]),
    wind,
    wavelengthM,
    heightM: ripples.heightM(samples.spacingM),
    leeFraction: lee_fraction,
    coupling: slope_coupling,
    straightening: flank_straightening,
    stossGradient: Math.tan(config.stoss_slope),
    slipGradient: Math.tan(config.slip_face_angle),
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
    if (downM < flow.scarM.x) {
      let t = downM / flow.scarM.x;
      scar = max(scar, ease(t / 0.15) * (1 - t) * (1 - square(2 * apart.y / flow.scarM.y)));
    } else {
      let t = (downM - flow.scarM.x) / flow.lobeM.x;
      lobe = max(lobe, ease(t / 0.25) * (1 - square(max(0, t - 0.6) / 0.4) - square(2 * apart.y / flow.lobeM.y)));
    }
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
