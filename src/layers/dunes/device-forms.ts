/** The bare dunes on the GPU. */
import { DUNES_FORMULAS } from '../../core/kernels/device/formulas.generated.ts';
import { Layout, wgslConstants } from '../../core/kernels/device/words.ts';
import { CURVE_STEPS } from '../../core/math/unit-curve.ts';
import { FeatureList } from '../../terrain/device/features.ts';
import { putAxis } from '../../terrain/device/fractal.ts';
import type { Batch } from '../../terrain/device/recording.ts';
import { CHART } from '../shared/chart.ts';
import type { Barchans } from './barchans.ts';
import { COLUMNS, STEPS } from './crest-lines.ts';
import type { Ridges } from './ridges.ts';

/** Its WGSL has `fn sandAt(record: u32, sample: Sample) -> f32`. Batches are on the chart. */
export interface DeviceForm {
  readonly wgsl: string;
  record(charted: Batch): number;
}

/** Needs a struct `Dune`, and `fn brinkAt(dune: Dune, y: f32) -> Brink`. */
const FACES = /* wgsl */ `
${DUNES_FORMULAS}${wgslConstants({ CURVE_STEPS })}
struct Brink { x: f32, height: f32, drift: f32, bend: f32, climb: f32, faceM: f32 }

fn curveAt(table: u32, t: f32) -> f32 {
  let place = saturate(t) * CURVE_STEPS;
  return mix(numberAt(table + u32(place)), numberAt(table + u32(place) + 1), fract(place));
}

fn slipFaceAt(dune: Dune, beside: Brink, point: vec2f, gradient: f32) -> f32 {
  var brink = beside;
  if (pastSlipFace(point.x - brink.x, brink.height, brink.drift, gradient) > 0) { return 0; }
  var y = point.y;
  for (var attempt = 0; attempt < 2; attempt++) {
    y += towardFallLine(point.x - brink.x, point.y - y, brink.drift, brink.bend, brink.climb / gradient);
    brink = brinkAt(dune, y);
  }
  return max(0, brink.height - gradient * distance(point, vec2(brink.x, y)));
}`;

const BARCHAN = new Layout('Dune', {
  heading: 'vec2<f32>',
  middleM: 'f32',
  halfLengthM: 'f32',
  perHalfWidth: 'f32',
  summitM: 'f32',
  hornM: 'f32',
  stossM: 'f32',
  asymmetry: 'f32',
  maturity: 'f32',
});
const BARCHANS = new Layout('Form', {
  dunes: 'u32',
  stoss: 'u32',
  dome: 'u32',
  domeLength: 'f32',
  slipGradient: 'f32',
});

const BARCHAN_WGSL = /* wgsl */ `
${FACES}${BARCHAN.wgsl}${BARCHANS.wgsl}

fn brinkAt(dune: Dune, y: f32) -> Brink {
  let eta = y * dune.perHalfWidth;
  let leadM = dune.hornM * brinkLead(eta, dune.asymmetry);
  let drift = dune.hornM * brinkDrift(eta, dune.asymmetry) * dune.perHalfWidth;
  let bend = dune.hornM * brinkBend(eta, dune.asymmetry) * square(dune.perHalfWidth);
  return Brink(leadM, dune.summitM * (1 - eta * eta), drift, bend, -2 * dune.summitM * eta * dune.perHalfWidth, 0);
}

fn barchanAt(form: Form, dune: Dune, point: vec2f, fullness: f32) -> f32 {
  let brink = brinkAt(dune, point.y);
  let behindM = brink.x - point.x;
  if (behindM >= 0) { return brink.height * curveAt(form.stoss, behindM / stossLength(dune.stossM, brink.x, fullness)); }
  return max(brink.height * apronShare(-behindM, dune.hornM, fullness), slipFaceAt(dune, brink, point, form.slipGradient));
}

fn sandAt(record: u32, sample: Sample) -> f32 {
  let form = readForm(record);
  var highestM = 0.0;
  var search = searchOf(form.dunes, sample);
  while (findNext(&search)) {
    let dune = readDune(search.record);
    let inBox = seenFrom(dune.heading, search.apart.xy);
    let point = inBox + vec2(dune.middleM, 0);
    let fullness = 1 - square(point.y * dune.perHalfWidth);
    if (fullness <= 0 || abs(inBox.x) >= dune.halfLengthM) { continue; }
    let domeM = dune.summitM * curveAt(form.dome, length(point / vec2(form.domeLength, 1)) * dune.perHalfWidth);
    highestM = max(highestM, mix(domeM, barchanAt(form, dune, point, fullness), dune.maturity));
  }
  return highestM;
}`;

export const barchanForm = (barchans: Barchans): DeviceForm => ({
  wgsl: BARCHAN_WGSL,
  record(charted) {
    const { words, samples } = charted;
    const { dune } = barchans;
    const list = new FeatureList(charted);
    barchans.forEachNear(CHART.discAround(samples.window), ({ x, y, cos, sin, middleM, halfLengthM, halfWidthM }) => {
      const record = BARCHAN.put(words, { ...dune, heading: [cos, sin], middleM, halfLengthM });
      list.add(x, y, Math.hypot(halfLengthM, halfWidthM), record);
    });
    return BARCHANS.put(words, {
      dunes: list.finish(),
      stoss: words.putTable(dune.stoss.values),
      dome: words.putTable(dune.dome.values),
      domeLength: dune.config.dome_length,
      slipGradient: dune.slipGradient,
    });
  },
});

/**
 * `across` counts crests and `along` their steps, from the first in `nodes`, which holds `size` steps by crests. A
 * node's x is from its crest's mean line.
 */
const RIDGES = new Layout('Form', {
  places: 'u32',
  across: 'u32',
  along: 'u32',
  nodes: 'u32',
  size: 'vec2<i32>',
  wavelengthM: 'f32',
  stepM: 'f32',
  face: 'u32',
  isLinear: 'u32',
  slipGradient: 'f32',
});

const RIDGE_WGSL = /* wgsl */ `
${FACES}${RIDGES.wgsl}
${wgslConstants({ COLUMNS })}

fn splineOf(n: vec3f, t: f32, stepM: f32) -> vec3f {
  return vec3(splineRise(n.x, n.y, n.z, t), splineSlope(n.x, n.y, n.z, t) / stepM, splineBend(n.x, n.y, n.z, t) / square(stepM));
}

// One crest, with x and y counted from the sample.
struct Dune { form: Form, crest: i32, across: Coordinate, along: Coordinate }

fn brinkAt(dune: Dune, y: f32) -> Brink {
  let form = dune.form;
  let steps = dune.along.fraction + y / form.stepM;
  let first = clamp(dune.along.cell + i32(floor(steps)), 0, form.size.x - 4);
  let at = form.nodes + u32(dune.crest * form.size.x + first) * COLUMNS;
  let node = vectorAt(at + COLUMNS);
  let others = transpose(mat3x3(vectorAt(at) - node, vectorAt(at + 2 * COLUMNS) - node, vectorAt(at + 3 * COLUMNS) - node));
  let x = splineOf(others[0], fract(steps), form.stepM);
  let height = splineOf(others[1], fract(steps), form.stepM);
  let lineM = (f32(dune.crest - dune.across.cell) - dune.across.fraction) * form.wavelengthM;
  return Brink(lineM + node.x + x.x, node.y + height.x, x.y, x.z, height.y, node.z + splineOf(others[2], fract(steps), 1).x);
}

fn sandAt(record: u32, sample: Sample) -> f32 {
  let form = readForm(record);
  let place = placeOf(readPlaces(form.places), sample.cell);
  let across = along(form.across, place);
  var dune = Dune(form, across.cell, across, along(form.along, place));
  // Walks toward the sample until it has passed it.
  var last = brinkAt(dune, 0);
  var next = last;
  let way = select(1, -1, last.x > 0);
  while ((next.x > 0) == (way < 0) && dune.crest > 0 && dune.crest < form.size.y - 1) {
    last = next;
    dune.crest += way;
    next = brinkAt(dune, 0);
  }
  var behind = next;
  var ahead = last;
  if (way > 0) {
    behind = last;
    ahead = next;
    dune.crest--;
  }
  let stossM = ahead.height * curveAt(form.face, ahead.x / max(ahead.faceM, 1e-18));
  if (form.isLinear != 0) { return max(stossM, behind.height * curveAt(form.face, -behind.x / max(behind.faceM, 1e-18))); }
  return max(stossM, slipFaceAt(dune, behind, vec2(0), form.slipGradient));
}`;

/** The sand on a slip face fell from within this many wavelengths along its crest. */
const FALL_WAVELENGTHS = 4;

export const ridgeForm = ({ config, lines, face, heading: [cos, sin] }: Ridges): DeviceForm => ({
  wgsl: RIDGE_WGSL,
  record({ words, samples, places }) {
    const { wavelength: wavelengthM } = config;
    const { stepM } = lines;
    const { minX, minY, maxX, maxY } = samples.window;
    const spanOf = ([east, north]: number[], margin: number) => {
      const corners = [minX, maxX].flatMap((x) => [minY, maxY].map((y) => east * x + north * y));
      const first = Math.floor(Math.min(...corners) - margin);
      return { first, count: Math.ceil(Math.max(...corners) + margin) - first + 1 };
    };
    const across = [cos / wavelengthM, sin / wavelengthM, 0, 0];
    const along = [-sin / stepM, cos / stepM, 0, 0];
    const crests = spanOf(across, lines.mostStray + 1);
    const steps = spanOf(along, (FALL_WAVELENGTHS * wavelengthM) / stepM);
    const nodes = words.end;
    for (let crest = crests.first; crest < crests.first + crests.count; crest++) {
      for (let step = steps.first, end = step + steps.count; step < end; ) {
        const stretch = Math.floor(step / STEPS);
        const [first, last] = [step - stretch * STEPS, Math.min(end - stretch * STEPS, STEPS)];
        const run = lines.stretches.get(0, crest, stretch).subarray(first * COLUMNS, last * COLUMNS);
        const at = words.putFloats(run);
        for (let x = 0; x < run.length; x += COLUMNS) words.floats[at + x] = run[x] - crest * wavelengthM;
        step += last - first;
      }
    }
    return RIDGES.put(words, {
      places: places.address,
      across: putAxis(places, across, crests.first),
      along: putAxis(places, along, steps.first),
      nodes,
      size: [steps.count, crests.count],
      wavelengthM,
      stepM,
      face: words.putTable(face.values),
      isLinear: config.shape === 'linear' ? 1 : 0,
      slipGradient: Math.tan(config.slip_face_angle),
    });
  },
});
