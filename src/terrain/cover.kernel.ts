/** Material shares, laid out as in terrain/cover.ts. */

const MATERIAL_COUNT = 5;

/** Multiplies every share by 1 − c and adds c to one material's, for a float64 c at each sample. */
export function layMaterial(values: usize, count: i32, material: i32, shares: usize): void {
  const stride = count * 4;
  for (let i = 0; i < count; i += 4) {
    const low = f32x4.demote_f64x2_zero(v128.load(shares + i * 8));
    const given = v128.shuffle<i64>(low, f32x4.demote_f64x2_zero(v128.load(shares + i * 8, 16)), 0, 2);
    // Lanes past the end belong to the next material, and are stored back as they were.
    const inside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - i));
    const share = v128.and(given, v128.and(inside, f32x4.gt(given, f32x4.splat(0))));
    if (!v128.any_true(share)) continue;
    const kept = f32x4.sub(f32x4.splat(1), share);
    const first = values + i * 4;
    for (let each = 0; each < MATERIAL_COUNT; each++) {
      const at = first + each * stride;
      v128.store(at, f32x4.mul(v128.load(at), kept));
    }
    v128.store(first + material * stride, f32x4.add(v128.load(first + material * stride), share));
  }
}
