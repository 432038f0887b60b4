/** Sends the GPU the segments and lakes that reach a batch. The drainage graph and the creeks are made on the CPU. */

import { FeatureList } from '../../terrain/device/features.ts';
import { Places } from '../../terrain/device/places.ts';
import { type Batch, FINER_THAN_GRID, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import { CARVE, LAYER, SHOWING } from './device-carve.ts';
import { ALONG, FLOOR, LAKE_NODE, LENGTH, LEVEL, SEED, SEGMENT, START } from './layout.ts';
import { type Level, segmentReachM } from './level.ts';
import { mouthSqueeze, type Network } from './network.ts';
import { LAKE_REACH } from './rivers.ts';

const source = layerShader(CARVE);

/** `networkOf` is not called until a batch needs it, since it may solve the drainage. */
export function valleyKernel(networkOf: () => Network, cellM: number, spacingM: number): Kernel | string {
  if (spacingM > 2 * cellM) return FINER_THAN_GRID;
  return {
    source,
    record(batch) {
      const network = networkOf();
      const { words, samples } = batch;
      const places = mapPlaces(batch);
      const weights = network.weightsAt(spacingM);
      network.gather(samples.body.discAround(samples.window), weights.length);
      const showings = weights.map((weight, depth) => ({
        segments: listSegments(batch, places, network.levels[depth]),
        weight,
        mouthSqueeze: mouthSqueeze(depth),
      }));
      const lakeReachM = LAKE_REACH * cellM;
      const lakes = listLakes(batch, places, network.lakes, lakeReachM);
      const [fadeShape, ...fadeSamples] = network.fade.curve;
      const levelCount = weights.length;
      const address = LAYER.put(words, { lakes, lakeReachM, spacingM, fadeShape, fadeSamples, levelCount });
      for (const showing of showings) SHOWING.put(words, showing);
      return address;
    },
  };
}

/** Valleys lie on the sphere of the mean radius, whatever the figure. */
function mapPlaces(batch: Batch): Places {
  const { words, samples, width } = batch;
  const { body } = samples;
  if (body.stretch === 1 || !body.whole) return batch.places;
  const { x, y, z = x } = samples.positions;
  const scales = x.map((_, i) => body.mapScale(x[i], y[i], z[i]));
  const scaled = (values: Float64Array) => values.map((value, i) => value * scales[i]);
  return new Places(words, width, samples.count / width, { places: { x: scaled(x), y: scaled(y), z: scaled(z) } });
}

/** Each is listed at its chord's middle. */
function listSegments(batch: Batch, places: Places, { records, filled }: Level): number {
  const { words, levelM, samples } = batch;
  const list = new FeatureList(batch, places);
  for (let at = 0; at < filled; at += SEGMENT) {
    const segment = words.putFloats(records.subarray(at, at + SEGMENT));
    words.floats[segment + FLOOR] = records[at + FLOOR] - levelM;
    words.floats[segment + FLOOR + 1] = records[at + FLOOR + 1] - levelM;
    words.ints[segment + SEED] = records[at + SEED];
    const halfM = records[at + LENGTH] / 2;
    const middle = (axis: number) => records[at + START + axis] + halfM * records[at + ALONG + axis];
    list.addAt(middle(0), middle(1), middle(2), halfM + segmentReachM(records, at, samples.body.meanRadiusM), segment);
  }
  return list.finish();
}

/** A node's record is its lake's level, and a shore has none. */
function listLakes(batch: Batch, places: Places, lakes: Level | undefined, reachM: number): number {
  const list = new FeatureList(batch, places);
  for (let at = 0; lakes && at < lakes.filled; at += LAKE_NODE) {
    const { records } = lakes;
    const level = Number.isNaN(records[at + LEVEL]) ? 0 : batch.words.putFloats([records[at + LEVEL] - batch.levelM]);
    list.addAt(records[at], records[at + 1], records[at + 2], reachM, level);
  }
  return list.finish();
}
