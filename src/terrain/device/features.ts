/** The device's counterpart of a footprint: for each sample, the features that reach it, in the order they were listed. */

import type { Window } from '../../core/geometry/grid.ts';
import { type Body, FRAME, Frame } from '../bodies/body.ts';
import { LISTS } from './culling.ts';
import type { Places } from './places.ts';
import type { Batch } from './recording.ts';

/** Use as `var search = searchOf(list, sample); while (findNext(&search)) { … }`. */
export const FEATURES = /* wgsl */ `
${LISTS}

struct Search {
  place: Place,
  quantumM: f32,
  // The block's bits: the next word, the end, what is left of the last word, and the features that it stands for.
  next: u32,
  end: u32,
  bits: u32,
  sites: u32,
  // Of the feature last found: its site, its layer's record, and the way from it to the sample in metres.
  site: u32,
  record: u32,
  apart: vec3f,
}

fn searchOf(address: u32, sample: Sample) -> Search {
  let list = readList(address);
  let places = readPlaces(list.places);
  let first = list.bits + sample.block * wordsPerBlock(list);
  return Search(placeOf(places, sample.cell), places.quantumM, first, first + wordsPerBlock(list), 0, list.sites - 32, 0, 0, vec3(0));
}

fn findNext(search: ptr<function, Search>) -> bool {
  while ((*search).bits != 0 || (*search).next < (*search).end) {
    if ((*search).bits == 0) {
      (*search).bits = work[(*search).next];
      (*search).next++;
      (*search).sites += 32;
      continue;
    }
    let site = words[(*search).sites + firstTrailingBit((*search).bits)];
    (*search).bits &= (*search).bits - 1;
    let centre = readPlace(site);
    let apart = (vec3f((*search).place.whole - centre.whole) + ((*search).place.rest - centre.rest)) * (*search).quantumM;
    if (dot(apart, apart) > square(reachOf(site))) { continue; }
    (*search).site = site;
    (*search).record = words[site + PlaceWords + 1];
    (*search).apart = apart;
    return true;
  }
  return false;
}

fn vectorAt(at: u32) -> vec3f { return vec3(numberAt(at), numberAt(at + 1), numberAt(at + 2)); }

// Metres east and north of a feature listed by its surface coordinates, and their length, as a footprint has them.
fn offsetOf(search: Search) -> vec3f {
  let chord = length(search.apart);
  let frame = words[search.site + PlaceWords + 2];
  if (frame == 0) { return vec3(search.apart.xy, chord); }
  let tangent = vec2(dot(search.apart, vectorAt(frame)), dot(search.apart, vectorAt(frame + 3)));
  let sine = clamp(chord * numberAt(frame + 6), 1e-9, 1);
  let arc = chord * angleOf(vec2(sqrt(1 - sine * sine), sine)) / sine;
  return vec3(tangent * (arc / max(length(tangent), 1e-18)), arc);
}
`;

/** The features that one layer sends for one batch. */
export class FeatureList {
  private readonly sites: number[] = [];
  private readonly frame = new Frame();
  private readonly nearest = new Float64Array(2);
  private readonly body: Body;
  private readonly window: Window;

  constructor(
    private readonly batch: Batch,
    private readonly places: Places = batch.places,
  ) {
    this.body = batch.samples.body;
    this.window = batch.samples.window;
  }

  get isEmpty(): boolean {
    return this.sites.length === 0;
  }

  /** False only if no sample is within reach of these surface coordinates. Tighter than the disc that searches use. */
  reaches(x: number, y: number, reachM: number): boolean {
    const { body, nearest } = this;
    // Only a plane's or a sphere's nearest point is known.
    if (body.stretch > 1) return true;
    body.nearestIn(this.window, x, y, nearest);
    return body.distanceM(x, y, nearest[0], nearest[1]) <= reachM * (1 + 1e-6);
  }

  /** Lists a feature by its surface coordinates. `record` is the address of what the shader needs to draw it. */
  add(x: number, y: number, reachM: number, record: number): void {
    const { body, frame } = this;
    const { values } = frame;
    const { words } = this.places;
    body.setFrame(x, y, frame);
    const directions = body.whole ? words.putFloats(values.subarray(FRAME.east, FRAME.north + 3)) : 0;
    if (directions) words.putFloats([0.5 / values[FRAME.bend]]);
    this.addAt(values[FRAME.origin], values[FRAME.origin + 1], values[FRAME.origin + 2], reachM, record, directions);
  }

  /** Lists a feature by its position in metres. */
  addAt(x: number, y: number, z: number, reachM: number, record: number, directions = 0): void {
    const { words } = this.places;
    this.sites.push(this.places.put(x, y, z));
    const at = words.reserve(3);
    words.floats[at] = reachM;
    words.ints[at + 1] = record;
    words.ints[at + 2] = directions;
  }

  /** The address that `searchOf` takes. */
  finish(): number {
    return this.batch.recording.culling.add(this.places, this.sites);
  }
}
