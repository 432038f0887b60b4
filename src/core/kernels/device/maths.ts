/**
 * Curves and angles for shaders. WGSL promises its own sine only to 2⁻¹¹ and its arctangent to 4,096 last places, so
 * neither is used.
 */
import { FALLOFF_SHAPES } from '../../math/curves.ts';
import { CURVES_FORMULAS, WAVES_FORMULAS } from './formulas.generated.ts';
import { wgslConstants } from './words.ts';

export const MATHS = /* wgsl */ `
${CURVES_FORMULAS}${WAVES_FORMULAS}
${wgslConstants(Object.fromEntries(FALLOFF_SHAPES.map((shape, index) => [shape.toUpperCase(), index])))}

// As in math/curves.ts.
fn falloff(shape: u32, value: f32, start: f32, end: f32) -> f32 {
  if (value <= start) { return 1; }
  if (value >= end) { return 0; }
  let t = (value - start) / (end - start);
  if (shape == SMOOTHERSTEP) { return 1 - smootherstep(t); }
  if (shape == SMOOTHSTEP) { return 1 - smoothstep(t); }
  if (shape == LINEAR) { return 1 - t; }
  return (exp(-4.5 * t * t) - exp(-4.5)) / (1 - exp(-4.5));
}

// In radians, to float32's own precision however small (Abramowitz and Stegun 1964, 4.4.49).
fn angleOf(toward: vec2f) -> f32 {
  let t = offAxis(toward.y, toward.x);
  let s = t * t;
  let high = 0.1065626393 + s * (-0.07528964 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257)));
  let angle = t + t * s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * high)));
  return unfolded(angle, toward.y, toward.x, ${Math.PI});
}

fn complexProduct(a: vec2f, b: vec2f) -> vec2f { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// A vector's parts along a unit heading and to its left.
fn seenFrom(heading: vec2f, v: vec2f) -> vec2f { return complexProduct(v, vec2(heading.x, -heading.y)); }
`;
