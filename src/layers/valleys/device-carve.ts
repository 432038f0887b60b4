/** The carve in WGSL. It follows valleys.kernel.ts and course.simd.ts. */
import { VALLEYS_FORMULAS } from '../../core/kernels/device/formulas.generated.ts';
import { Layout, wgslConstants } from '../../core/kernels/device/words.ts';
import { FEATURES } from '../../terrain/device/features.ts';
import * as constants from './layout.ts';

/** Followed by a `Showing` for each level. */
export const LAYER = new Layout('Layer', {
  lakes: 'u32',
  lakeReachM: 'f32',
  spacingM: 'f32',
  fadeShape: 'u32',
  fadeSamples: 'vec2<f32>',
  levelCount: 'u32',
});
export const SHOWING = new Layout('Showing', { segments: 'u32', weight: 'f32', mouthSqueeze: 'f32' });

const COURSE = /* wgsl */ `
// The heights of the knots at and after a place, from −1 to 1, and 0 at a wave's ends.
fn knotHeights(seed: u32, knot: f32, knots: i32) -> vec2f {
  let indices = i32(knot) + vec2(0, 1);
  var hash = (bitcast<vec2u>(indices) + seed + u32(knots) * 0x632be5abu) * 0x9e3779b1u;
  hash = (hash ^ (hash >> vec2(15u))) * 0x85ebca6bu;
  return select(vec2f(0), vec2f(bitcast<vec2i>(hash)) / 2147483648.0, (indices > vec2(0)) & (indices < vec2(knots)));
}

fn meanderPlace(seed: u32, t: f32, knots: i32) -> f32 {
  let place = t * f32(knots >> 2);
  let heights = knotHeights(~seed, floor(place), knots >> 2);
  return t * f32(knots) + CROWDING * mix(heights.x, heights.y, smoothstep(fract(place)));
}

// A point's offset from the valley's axis, the channel's own, and the channel's slope against the chord.
struct Course { offset: f32, meander: f32, slant: f32 }

fn straighten(segment: u32, t: f32, across: f32) -> Course {
  let lengthM = numberAt(segment + LENGTH);
  let headings = vectorAt(segment + HEADING);
  var course = Course(across - lengthM * bowOffset(t, headings.x, headings.y), 0, bowSlant(t, headings.x, headings.y));
  let meanders = i32(numberAt(segment + MEANDERS));
  let seed = words[segment + SEED];
  for (var next = 2; t * (1 - t) > 0 && meanders > 1; next = 2 * next + 1) {
    let isMeander = 2 * next > meanders;
    let knots = select(next, meanders, isMeander);
    let frequency = f32(knots) / lengthM;
    let spare = (FELT - abs(course.offset) * frequency) / (FELT - HELD);
    if (spare <= 0) { break; }
    var place = t * f32(knots);
    if (isMeander) { place = meanderPlace(seed, t, knots); }
    var heights = knotHeights(seed, floor(place), knots);
    if (isMeander) { heights = abs(heights) * vec2(1, -1) * f32(2 * (i32(floor(place)) & 1) - 1); }
    let u = fract(place);
    let height = smoothstep(spare) * select(numberAt(segment + BENDING) / frequency, numberAt(segment + SWING), isMeander);
    let shift = height * mix(heights.x, heights.y, smoothstep(u));
    course.slant += 6 * frequency * height * (heights.y - heights.x) * u * (1 - u);
    if (isMeander) {
      course.meander = shift;
      break;
    }
    course.offset -= shift;
  }
  return course;
}`;

const LAKES = /* wgsl */ `
struct Lake { level: f32, share: f32 }

fn findLake(layer: Layer, sample: Sample) -> Lake {
  var wet = 0.0;
  var dry = BACKGROUND;
  var most = 0.0;
  var rival = 0.0;
  var level = 0.0;
  var search = searchOf(layer.lakes, sample);
  while (findNext(&search)) {
    let q = dot(search.apart, search.apart) / square(layer.lakeReachM);
    let weight = square(1 - q) / (q + TINY);
    if (search.record == 0) {
      dry += weight;
      continue;
    }
    let own = numberAt(search.record);
    wet += weight;
    if (own != level) { rival = max(rival, min(most, weight)); }
    level = select(level, own, weight > most);
    most = max(most, weight);
  }
  if (wet == 0) { return Lake(0, 0); }
  return Lake(level, wet / (wet + dry) * (1 - rival / most));
}`;

export const CARVE = /* wgsl */ `
${FEATURES}${LAYER.wgsl}${SHOWING.wgsl}
${wgslConstants(constants)}
${VALLEYS_FORMULAS}${COURSE}${LAKES}

// Over one level's segments: the greatest shape, the sums for the floor over the landform, the most kept, the notch.
struct Sums { shape: f32, weights: f32, rises: f32, kept: f32, notch: f32 }

fn between(pair: u32, t: f32) -> f32 { return numberAt(pair) + t * (numberAt(pair + 1) - numberAt(pair)); }

fn addSegment(sums: ptr<function, Sums>, layer: Layer, showing: Showing, search: Search, landform: f32) {
  let segment = search.record;
  let lengthM = numberAt(segment + LENGTH);
  let along = dot(search.apart, vectorAt(segment + ALONG)) + lengthM / 2;
  let pastSquare = pastEndsSquared(along, lengthM, showing.mouthSqueeze);
  let t = saturate(along / lengthM);
  let reach = between(segment + REACH, t);
  let course = straighten(segment, t, dot(search.apart, vectorAt(segment + ACROSS)));
  let axis = sqrt(square(course.offset) + pastSquare);
  if (axis >= reach) { return; }

  let plain = between(segment + PLAIN, t);
  let aside = square(course.offset - course.meander);
  var shape = wallShape(axis, plain, reach);
  if (axis < 3 * plain + layer.spacingM) {
    let halfWidth = between(segment + HALF_WIDTH, t);
    let dry = fromChannel(pastSquare, aside, course.slant) - halfWidth;
    shape = plainShape(shape, dry, plain);
    (*sums).kept = max((*sums).kept, keptShare(shape, axis / plain));
    let shown = 1 - falloff(layer.fadeShape, 2 * halfWidth / layer.spacingM, layer.fadeSamples.x, layer.fadeSamples.y);
    (*sums).notch = max((*sums).notch, between(segment + DEPTH, t) * bedShare(dry, halfWidth) * shown);
  }
  let fall = fallLeft(t, numberAt(segment + HASTE), numberAt(segment + SAG));
  let pull = floorWeight(shape, pastSquare + aside);
  (*sums).shape = max((*sums).shape, shape);
  (*sums).weights += pull;
  (*sums).rises += pull * (between(segment + FLOOR, 1 - fall) - landform);
}

fn apply(record: u32, sample: Sample, height: f32) -> f32 {
  let layer = readLayer(record);
  var lake = findLake(layer, sample);
  var ground = height;
  var notch = 0.0;
  var kept = 0.0;
  for (var depth = 0u; depth < layer.levelCount; depth++) {
    let showing = readShowing(record + LayerWords + depth * ShowingWords);
    var sums = Sums();
    var search = searchOf(showing.segments, sample);
    while (findNext(&search)) { addSegment(&sums, layer, showing, search, ground); }
    notch = max(notch, sums.notch * showing.weight);
    if (sums.weights < 1e-30) { continue; }
    let rise = sums.rises / sums.weights;
    let floorM = ground + rise;
    ground += sums.shape * (1 - kept) * showing.weight * towardFloor(rise, lake.share);
    kept = max(kept, sums.kept * showing.weight);
    lake.share *= lakeLeft(sums.kept * showing.weight, lake.level - floorM);
  }
  return ground + rimRise(lake.share, kept, lake.level - ground) - notch;
}`;
