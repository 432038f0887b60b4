/** Round craters on the GPU. The profiles, their wear and the datums all come from the CPU's own code. */
import { LARGEST_FLOAT, Layout, type Words, wgslConstants } from '../../core/kernels/device/words.ts';
import { FALLOFF_SHAPES } from '../../core/math/curves.ts';
import { FEATURES, FeatureList } from '../../terrain/device/features.ts';
import { FINER_THAN_GRID, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import type { Datums } from './datum.ts';
import { INTERVALS } from './diffusion.ts';
import type { CraterField } from './field.ts';
import { PIECE, type Pieces, type Terms } from './terms.ts';

/** Followed by its pieces. */
const PIECES = new Layout('Pieces', { count: 'u32', floorM: 'f32', weight: 'f32' });
const TABLES = new Layout('Tables', { younger: 'u32', older: 'u32', share: 'f32', heightM: 'f32', perMetre: 'f32' });
/** `datum` is a height and its rises east and north. The profile is one `Pieces` at most, and a run of `Tables`. */
const CRATER = new Layout('Crater', {
  radiusM: 'f32',
  datumWeight: 'f32',
  datum: 'vec3<f32>',
  pieces: 'u32',
  tables: 'vec2<u32>',
});
const LAYER = new Layout('Layer', {
  craters: 'u32',
  replacement: 'f32',
  shape: 'u32',
  blendRadii: 'vec2<f32>',
  mantling: 'f32',
  mantleRadii: 'f32',
});

/** The formulas are those of radial.kernel.ts and datum.kernel.ts. */
const source = layerShader(/* wgsl */ `
  ${FEATURES}${PIECES.wgsl}${TABLES.wgsl}${CRATER.wgsl}${LAYER.wgsl}
  ${wgslConstants({ PIECE, INTERVALS })}

  fn piecesAt(address: u32, x: f32) -> f32 {
    let pieces = readPieces(address);
    for (var index = 0u; index < pieces.count; index++) {
      let at = address + PiecesWords + index * PIECE;
      if (x > numberAt(at)) { continue; }
      let t = (x - numberAt(at + 1)) * numberAt(at + 2);
      var height = numberAt(at + 3) + t * (numberAt(at + 4) + t * (numberAt(at + 5) + t * (numberAt(at + 6) + t * numberAt(at + 7))));
      if (numberAt(at + 8) != 0) { height += numberAt(at + 8) / (x * x * x); }
      return pieces.weight * max(height, pieces.floorM);
    }
    return 0;
  }

  fn tablesAt(address: u32, distanceM: f32) -> f32 {
    let tables = readTables(address);
    let place = min(distanceM * tables.perMetre, INTERVALS);
    let node = u32(round(place));
    let t = place - f32(node);
    let younger = vectorAt(tables.younger + node);
    let nodes = younger + tables.share * (vectorAt(tables.older + node) - younger);
    return tables.heightM * (nodes.y + (square(0.5 - t) * (nodes.x - nodes.y) + square(0.5 + t) * (nodes.z - nodes.y)) / 2);
  }

  fn datumShare(layer: Layer, x: f32) -> f32 {
    let share = layer.replacement * falloff(layer.shape, x, layer.blendRadii.x, layer.blendRadii.y);
    if (x >= layer.mantleRadii) { return share; }
    if (x <= 1) { return max(share, layer.mantling * (1 - smoothstep((1 - x) / 0.15))); }
    let last = 1 / (square(layer.mantleRadii) * layer.mantleRadii);
    return max(share, layer.mantling * (1 / (x * x * x) - last) / (1 - last));
  }

  fn apply(record: u32, sample: Sample, beneath: f32) -> f32 {
    let layer = readLayer(record);
    // Summed apart from the ground, whose size would cost each crater its last digits.
    var change = 0.0;
    var search = searchOf(layer.craters, sample);
    while (findNext(&search)) {
      let crater = readCrater(search.record);
      let offset = offsetOf(search);
      let x = offset.z / crater.radiusM;
      if (crater.datumWeight > 0) {
        change += crater.datumWeight * datumShare(layer, x) * (dot(crater.datum, vec3(1, offset.xy)) - beneath - change);
      }
      if (crater.pieces != 0) { change += piecesAt(crater.pieces, x); }
      for (var index = 0; index < 2 && crater.tables[index] != 0; index++) {
        change += tablesAt(crater.tables[index], offset.z);
      }
    }
    return beneath + change;
  }`);

/** Writes one crater's terms, and keeps their addresses. */
class WrittenTerms implements Terms {
  piecesAt = 0;
  readonly tablesAt = [0, 0];

  constructor(private readonly words: Words) {}

  pieces({ pieces, pieceCount, floorM }: Pieces, weight: number): void {
    this.piecesAt = PIECES.put(this.words, { count: pieceCount, floorM: Math.max(floorM, -LARGEST_FLOAT), weight });
    this.words.putFloats(pieces.subarray(0, pieceCount * PIECE));
  }

  tables(younger: Float32Array, older: Float32Array, share: number, heightM: number, reachM: number): void {
    const { words, tablesAt } = this;
    const perMetre = INTERVALS / reachM;
    const tables = { younger: words.putTable(younger), older: words.putTable(older), share, heightM, perMetre };
    tablesAt[tablesAt.indexOf(0)] = TABLES.put(words, tables);
  }
}

export function craterKernel(field: CraterField, datums: Datums | undefined, spacingM: number): Kernel | string {
  const { forms, relief, fade } = field;
  if (!forms.arePlain) return 'irregularity, slope, rim_smoothing, noise and texture have no kernel';
  if (field.finestM(spacingM) < spacingM) return FINER_THAN_GRID;
  const { blend, interior_replacement, texture } = field.config.apply;
  const mantleRadii = forms.mantling > 0 ? texture.ejecta_reach_radii : 0;
  const levelledRadii = Math.max(blend.end_radii, mantleRadii);
  return {
    source,
    record(batch) {
      const { words, samples } = batch;
      const list = new FeatureList(batch);
      const craters = field.near(samples.body.discAround(samples.window), spacingM);
      datums?.prepare(craters, spacingM, (at) =>
        list.reaches(
          craters.values[at + X],
          craters.values[at + Y],
          (levelledRadii * craters.values[at + DIAMETER]) / 2,
        ),
      );
      for (let at = 0; at < craters.end; at += craters.stride) {
        const x = craters.values[at + X];
        const y = craters.values[at + Y];
        const radiusM = craters.values[at + DIAMETER] / 2;
        const reachM = field.reachM(craters, at);
        if (!list.reaches(x, y, reachM)) continue;
        const weight = fade.weight(2 * radiusM, spacingM) * field.dugShare(craters, at);
        const datum =
          datums && list.reaches(x, y, levelledRadii * radiusM) ? datums.of(craters, at, spacingM) : undefined;
        const isLevelled = datum && !Number.isNaN(datum.heightM);
        const terms = new WrittenTerms(words);
        relief.describe(2 * radiusM, forms.wearOf(craters, at), weight, terms);
        const crater = CRATER.put(words, {
          radiusM,
          datumWeight: isLevelled ? weight : 0,
          datum: isLevelled ? [datum.heightM - batch.levelM, datum.riseEast, datum.riseNorth] : [0, 0, 0],
          pieces: terms.piecesAt,
          tables: terms.tablesAt,
        });
        list.add(x, y, reachM, crater);
      }
      if (list.isEmpty) return 0;
      return LAYER.put(words, {
        craters: list.finish(),
        replacement: interior_replacement,
        shape: FALLOFF_SHAPES.indexOf(blend.shape),
        blendRadii: [blend.start_radii, blend.end_radii],
        mantling: forms.mantling,
        mantleRadii,
      });
    },
  };
}
