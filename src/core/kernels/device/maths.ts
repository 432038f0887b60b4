/**
 * Curves and angles for shaders. WGSL promises its own sine only to 2⁻¹¹ and its arctangent to 4,096 last places, so
 * neither is used.
 */
import { FALLOFF_SHAPES } from '../../math/curves.ts';
import { wgslConstants } from './words.ts';

export const MATHS = /* wgsl */ `
${wgslConstants({ PI: Math.PI })}
${wgslConstants(Object.fromEntries(FALLOFF_SHAPES.map((shape, index) => [shape.toUpperCase(), index])))}

fn square(x: f32) -> f32 { return x * x; }

// 3t² − 2t³, with t held to [0, 1].
fn ease(value: f32) -> f32 {
  let t = saturate(value);
  return t * t * (3 - 2 * t);
}

fn quintic(t: f32) -> f32 { return t * t * t * (t * (6 * t - 15) + 10); }

// As in math/curves.ts.
fn falloff(shape: u32, value: f32, start: f32, end: f32) -> f32 {
  if (value <= start) { return 1; }
  if (value >= end) { return 0; }
  let t = (value - start) / (end - start);
  if (shape == SMOOTHERSTEP) { return 1 - quintic(t); }
  if (shape == SMOOTHSTEP) { return 1 - ease(t); }
  if (shape == LINEAR) { return 1 - t; }
  return (exp(-4.5 * t * t) - exp(-4.5)) / (1 - exp(-4.5));
}

// These two use the series of turns.simd.ts, so that they share its errors.
fn cosTurns(turns: f32) -> f32 {
  let x = 2 * PI * (0.25 - abs(turns - round(turns)));
  let s = x * x;
  return x * (1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s / 371000))));
}

fn angleTurns(toward: vec2f) -> f32 {
  let t = lesserOverGreater(toward);
  let s = t * t;
  let series = 0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351)));
  return unfolded(t * series, toward) / (2 * PI);
}

// In radians, to float32's own precision however small (Abramowitz and Stegun 1964, 4.4.49).
fn angleOf(toward: vec2f) -> f32 {
  let t = lesserOverGreater(toward);
  let s = t * t;
  let high = 0.1065626393 + s * (-0.07528964 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257)));
  return unfolded(t + t * s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * high))), toward);
}

fn lesserOverGreater(v: vec2f) -> f32 { return min(abs(v.x), abs(v.y)) / max(max(abs(v.x), abs(v.y)), 1e-30); }

// From an angle of up to π/4 to the eighth of the circle that a vector lies in.
fn unfolded(eighth: f32, toward: vec2f) -> f32 {
  let quarter = select(eighth, PI / 2 - eighth, abs(toward.y) > abs(toward.x));
  let upper = select(quarter, PI - quarter, toward.x < 0);
  return select(upper, -upper, toward.y < 0);
}

fn complexProduct(a: vec2f, b: vec2f) -> vec2f { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// A vector's parts along a unit heading and to its left.
fn seenFrom(heading: vec2f, v: vec2f) -> vec2f { return complexProduct(v, vec2(heading.x, -heading.y)); }
`;
