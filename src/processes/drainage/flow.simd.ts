export const SEA: u8 = 0;
export const STRAIGHT: u8 = 1;
export const DIAGONAL: u8 = 2;
export const PIT: u8 = 3;

export function f32At(array: usize, index: i32): f32 {
  return load<f32>(array + <usize>index * 4);
}

export function i32At(array: usize, index: i32): i32 {
  return load<i32>(array + <usize>index * 4);
}
