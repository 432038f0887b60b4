export function f32At(array: usize, index: i32): f32 {
  return load<f32>(array + <usize>index * 4);
}

export function i32At(array: usize, index: i32): i32 {
  return load<i32>(array + <usize>index * 4);
}
