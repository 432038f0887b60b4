/** Softens, bends and roughens a block of a bake's cells. All arrays are float64, but `freedoms` and `out`. */

/** How much of each cell is the mean of those around it. */
const SOFTNESS = 0.45;
const MOST_MOVE_CELLS = 1.5;
/** The relief's standard deviation, as a share of its amplitude. */
const DEVIATION = 0.16;
/** A hollow is a stream's valley, which relief keeps out of, when it is this deep for the ground's fall over a cell. */
const VALLEY_DEPTH = 0.9;

function smoothstep(t: f64): f64 {
  const held = Math.min(1, Math.max(0, t));
  return held * held * (3 - 2 * held);
}

function catmullRom(a: f64, b: f64, c: f64, d: f64, t: f64): f64 {
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

function alongRow(at: usize, share: f64): f64 {
  return inline.always(catmullRom(load<f64>(at - 8), load<f64>(at), load<f64>(at, 8), load<f64>(at, 16), share));
}

/** The value so many cells east and south of an address, in rows of so many bytes. */
function valueNear(cell: usize, row: i32, east: f64, south: f64): f64 {
  const at = cell + <i32>Math.floor(south) * row + <i32>Math.floor(east) * 8;
  const u = east - Math.floor(east);
  return catmullRom(
    alongRow(at - row, u),
    alongRow(at, u),
    alongRow(at + row, u),
    alongRow(at + 2 * row, u),
    south - Math.floor(south),
  );
}

function binomial(at: usize): f64 {
  return load<f64>(at - 8) + 2 * load<f64>(at) + load<f64>(at, 8);
}

/** Bends a unit noise into (−1, 1). */
function bounded(noise: f64): f64 {
  return noise / Math.sqrt(4 + noise * noise);
}

/** `baked` has a margin, and `soft` is room for a copy of it. `flats` and `steeps` add to the two amplitudes. */
export function roughenCells(
  baked: usize,
  soft: usize,
  levels: usize,
  width: i32,
  height: i32,
  margin: i32,
  cellM: f64,
  easts: usize,
  souths: usize,
  freedoms: usize,
  swells: usize,
  flats: usize,
  steeps: usize,
  flatM: f64,
  steepM: f64,
  flatGradient: f64,
  steepGradient: f64,
  out: usize,
): void {
  const row = (width + 2 * margin) * 8;
  for (let at = row + 8; at < row * (height + 2 * margin - 1) - 8; at += 8) {
    const meanM = (binomial(baked + at - row) + 2 * binomial(baked + at) + binomial(baked + at + row)) / 16;
    store<f64>(soft + at, load<f64>(baked + at) + SOFTNESS * (meanM - load<f64>(baked + at)));
  }
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0, at = (y + margin) * row + margin * 8; x < width; x++, i++, at += 8) {
      const bakedM = load<f64>(baked + at);
      const dryM = bakedM - load<f64>(levels + i * 8);
      store<f32>(out + i * 4, <f32>bakedM);
      if (!(dryM > 0)) continue;
      const freedom = <f64>load<f32>(freedoms + i * 4);
      const east = MOST_MOVE_CELLS * freedom * bounded(load<f64>(easts + i * 8));
      const south = MOST_MOVE_CELLS * freedom * bounded(load<f64>(souths + i * 8));
      const here = soft + at;
      const westM = load<f64>(here - 16);
      const eastM = load<f64>(here, 16);
      const northM = load<f64>(here - 2 * row);
      const southM = load<f64>(here + 2 * row);
      const fallM = Math.sqrt((eastM - westM) * (eastM - westM) + (southM - northM) * (southM - northM)) / 4;
      const hollowM = (westM + eastM + northM + southM) / 4 - load<f64>(here);
      const clearance = freedom * smoothstep(1 - hollowM / (VALLEY_DEPTH * fallM + 1e-3 * cellM));
      const steepness = smoothstep((fallM / cellM - flatGradient) / (steepGradient - flatGradient));
      const amplitudeM =
        (1 - steepness) * (flatM + load<f64>(flats + i * 8)) + steepness * (steepM + load<f64>(steeps + i * 8));
      // The relief leans upward, and so drains to the streams.
      const reliefM = DEVIATION * amplitudeM * clearance * (load<f64>(swells + i * 8) + 0.5);
      const changeM = (valueNear(here, row, east, south) - bakedM) * (0.5 + 0.5 * freedom) + reliefM;
      // A cut is exact until half the way down to the water, and then dies away.
      store<f32>(out + i * 4, <f32>(bakedM + (-2 * changeM > dryM ? (dryM * dryM) / (-4 * changeM) - dryM : changeM)));
    }
  }
}
