export function raise(base: f64, exponent: f64): f64 {
  return base ** exponent;
}
