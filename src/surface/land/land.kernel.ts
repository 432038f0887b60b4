/** Where each kind of ground lies. Every rule is a soft threshold, which noise and the lie of the land both shift. */
import {
  add,
  all,
  max,
  mul,
  narrowAt,
  not,
  plus,
  plus2,
  plus3,
  quadAt,
  ramp,
  setQuad,
  sub,
  unit,
} from '../../core/kernels/simd/quads.simd';
import { FOREST, GRASS, RIVER, ROAD, ROCK, SAND, SCREE, SNOW, SNOW_LINE_C, SOIL, TREE_LINE_C, WET } from './kinds';

const TREES_END = <f32>TREE_LINE_C;
const SNOW_LIES = <f32>SNOW_LINE_C;

/** x / (|x| + half), which runs from −1 to 1. NaN gives 0. */
function squashed(value: v128, half: f32): v128 {
  return v128.and(f32x4.div(value, add(f32x4.abs(value), all(half))), f32x4.eq(value, value));
}

/** Gives a kind its share of the ground that is left, and returns what is left after it. */
function take(shares: usize, stride: i32, kind: i32, index: i32, left: v128, share: v128): v128 {
  const taken = mul(left, share);
  setQuad(shares, kind * stride + index, taken);
  return sub(left, taken);
}

/**
 * Writes the shares, kind by kind `stride` apart, from the top down: road, snow, river, rock, scree, sand, wet
 * ground, forest, grass and soil. It also turns `temperaturesC` and `moistures` into those of the very spot, and writes
 * `positions`, from −1 on a crest to 1 in a hollow. `smoothM` are the heights blurred; in a hollow that is `hollowM`
 * below them, the position is a half. `patches` and `grains` are broad and fine noise. Those, and the heights,
 * distances, levels and channels, are float64.
 */
export function layLand(
  count: i32,
  heightsM: usize,
  smoothM: usize,
  hollowM: f32,
  gradients: usize,
  steepening: f32,
  bends: usize,
  patches: usize,
  grains: usize,
  softness: f32,
  temperaturesC: usize,
  moistures: usize,
  forests: usize,
  rockGradients: usize,
  flows: usize,
  sedimentsM: usize,
  riverDistancesM: usize,
  levelsM: usize,
  channels: usize,
  seaLevelM: f32,
  outcrops: usize,
  laidBedrock: usize,
  laidBoulders: usize,
  laidSand: usize,
  laidSoil: usize,
  roads: usize,
  positions: usize,
  shares: usize,
  stride: i32,
): void {
  for (let i = 0; i < count; i += 4) {
    const heightM = narrowAt(heightsM, i);
    const gradient = mul(max(all(0), quadAt(gradients, i)), all(steepening));
    const position = squashed(sub(narrowAt(smoothM, i), heightM), hollowM);
    const crease = squashed(quadAt(bends, i), 0.06);
    const patch = narrowAt(patches, i);
    const grain = narrowAt(grains, i);
    const flow = quadAt(flows, i);
    const buried = ramp(quadAt(sedimentsM, i), 0.2, 2.5);
    const bank = ramp(plus2(narrowAt(riverDistancesM, i), 25, patch, 15, grain), 40, 0);
    const isUnderWater = v128.and(f32x4.gt(narrowAt(levelsM, i), heightM), all(1));
    const channel = unit(narrowAt(channels, i));
    const aboveSeaM = sub(heightM, all(seaLevelM));

    // Water gathers in hollows and gullies, and snow lingers there.
    const gathered = plus3(plus2(all(1), 0.32, patch, 0.2, grain), 0.26, position, 0.12, crease, 0.35, flow);
    const moisture = plus(mul(quadAt(moistures, i), gathered), 0.3, bank);
    const warmth = plus2(quadAt(temperaturesC, i), 1, patch, 0.6, grain);
    const thaw = plus3(warmth, -2, position, -1.5, crease, 1.6, gradient);
    const snow = mul(
      ramp(thaw, SNOW_LIES + 1.6, SNOW_LIES + 0.6),
      ramp(plus2(gradient, -0.12, crease, -0.2, position), 1.65, 0.9),
    );
    const green = mul(ramp(moisture, 0.1, 0.34), ramp(plus(warmth, -1.5, gradient), SNOW_LIES, TREES_END - 2));
    const viable = mul(ramp(moisture, 0.22, 0.6), ramp(warmth, TREES_END - 1.2, TREES_END + 2));

    // Roots hold soil on slopes that would otherwise be bare. Rock stands out on spurs, and its debris fills hollows.
    const steepness = f32x4.div(gradient, mul(quadAt(rockGradients, i), plus2(all(0.8), 0.12, green, 0.08, viable)));
    const exposed = plus3(mul(steepness, plus(all(1), 0.22, grain)), -0.06, position, -0.14, crease, 0.1, patch);
    const laidRock = max(quadAt(outcrops, i), add(quadAt(laidBedrock, i), quadAt(laidBoulders, i)));
    const rock = max(mul(ramp(exposed, 0.86, 1.14), not(buried)), laidRock);
    const loose = plus3(plus2(steepness, 0.14, grain, -0.14, patch), 0.14, position, 0.25, flow, -0.6, green);
    // Frost leaves stones, and no soil, on all cold ground that is bare.
    const shattered = ramp(plus2(warmth, 1.2, grain, -3, gradient), SNOW_LIES + 3.5, SNOW_LIES + 1);
    const scree = max(mul(ramp(loose, 0.48, 0.74), ramp(gradient, 0.12, 0.3)), shattered);

    // A beach is low ground with the sea floor near it. Low ground further in is marsh.
    const nearSea = ramp(sub(narrowAt(smoothM, i), all(seaLevelM)), 0, -0.1);
    const beach = max(mul(nearSea, ramp(plus(aboveSeaM, 0.5, grain), 1.8, 0.9)), ramp(aboveSeaM, 0, -0.01));
    const drifted = plus3(
      plus2(mul(all(-5), gradient), 0.6, patch, 0.2, grain),
      0.7,
      position,
      0.6,
      buried,
      0.3,
      crease,
    );
    const desert = mul(mul(ramp(moisture, 0.15, 0.07), ramp(drifted, -0.9, 0)), ramp(warmth, -2, 3));
    const sand = max(max(beach, desert), quadAt(laidSand, i));
    const sodden = plus3(plus(moisture, 0.2, bank), 0.2, buried, 0.4, ramp(aboveSeaM, 1.2, 0.2), -9, gradient);
    const wet = max(mul(ramp(sodden, 1.2, 1.55), green), isUnderWater);

    // Woods keep to slopes and stream sides, and leave level ground and crests open.
    const wooded = mul(quadAt(forests, i), viable);
    const lie = plus3(all(-1.5), 0.62, ramp(gradient, 0.02, 0.3), 0.28, position, 0.45, bank);
    const score = plus3(lie, 2.3, wooded, -0.7, patch, 0.45, grain);
    const forest = mul(ramp(score, -0.13 * softness, 0.13 * softness), ramp(wooded, 0, 0.06));
    const grass = ramp(plus(green, 0.3, mul(grain, not(green))), 0.08, 0.92);
    const growing = not(unit(quadAt(laidSoil, i)));

    let left = take(shares, stride, ROAD, i, all(1), mul(unit(quadAt(roads, i)), not(max(isUnderWater, channel))));
    left = take(shares, stride, SNOW, i, left, mul(snow, not(isUnderWater)));
    left = take(shares, stride, RIVER, i, left, mul(channel, ramp(aboveSeaM, -2, -1)));
    left = take(shares, stride, ROCK, i, left, unit(rock));
    left = take(shares, stride, SCREE, i, left, scree);
    left = take(shares, stride, SAND, i, left, unit(sand));
    left = take(shares, stride, WET, i, left, wet);
    left = take(shares, stride, FOREST, i, left, mul(forest, growing));
    left = take(shares, stride, GRASS, i, left, mul(grass, growing));
    setQuad(shares, SOIL * stride + i, left);
    setQuad(temperaturesC, i, warmth);
    setQuad(moistures, i, moisture);
    setQuad(positions, i, position);
  }
}

/**
 * How far each place is from its kinds' own colours: toward those of a dry land, toward those of a cold one, and in
 * brightness. `dry` and `cold` sum to at most 1.
 */
export function tintLand(
  count: i32,
  temperaturesC: usize,
  moistures: usize,
  positions: usize,
  bends: usize,
  patches: usize,
  grains: usize,
  soils: usize,
  forests: usize,
  grasses: usize,
  snows: usize,
  dry: usize,
  cold: usize,
  brightness: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const patch = narrowAt(patches, i);
    const grain = narrowAt(grains, i);
    const grass = quadAt(grasses, i);
    const soil = narrowAt(soils, i);
    // On a plain, a swale too shallow to count as a hollow still stays green, and shows most where the soil is dry.
    const position = quadAt(positions, i);
    const gentle = sub(squashed(plus(position, 0.09, grain), 0.3), position);
    const swale = mul(mul(gentle, ramp(soil, 0.9, -0.7)), grass);
    const thirst = plus3(all(-0.1), 0.22, soil, 0.12, grain, -0.1, patch);
    const moisture = mul(quadAt(moistures, i), plus(add(all(1), mul(thirst, grass)), 0.4, swale));
    // Heath and scrub take the ground that woods nearly would.
    const heath = mul(ramp(plus2(mul(all(0.3), soil), -0.6, patch, 0.75, grain), 0.1, 0.5), grass);
    const chill = max(ramp(quadAt(temperaturesC, i), TREES_END + 6, TREES_END - 3), mul(all(0.55), heath));
    setQuad(cold, i, chill);
    setQuad(dry, i, mul(not(chill), ramp(moisture, 1.06, 0.08)));
    const roughness = plus3(all(0.2), 0.4, quadAt(forests, i), -0.17, quadAt(snows, i), 0.15, heath);
    const mottled = add(all(1), mul(roughness, plus2(grain, 0.5, patch, -0.4, soil)));
    const shaded = plus3(mottled, -0.14, squashed(quadAt(bends, i), 0.1), -0.2, swale, -0.24, heath);
    setQuad(brightness, i, max(shaded, plus(all(0.45), 0.3, shaded)));
  }
}
