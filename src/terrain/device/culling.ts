/**
 * Which features reach which samples. The device bounds each square block of samples by a sphere, and then sets a bit
 * for each feature that touches it. Bits keep the features' order, and the test is the same on every body.
 */
import { BINDINGS, type Pass } from '../../core/kernels/device/program.ts';
import { Layout, type Words, wgslConstants } from '../../core/kernels/device/words.ts';
import { PLACES, type Places } from './places.ts';

/** Samples along a block's side. A block is one workgroup. */
export const BLOCK = 16;
const BLOCKS_AT_ONCE = 64;

/** `sites` holds a feature's address for each bit. `spheres` and `bits` are in the device's working memory. */
const LIST = new Layout('List', { places: 'u32', sites: 'u32', count: 'u32', spheres: 'u32', bits: 'u32' });

/** A feature is a `Place` and then a float, its reach in metres. What follows that is its layer's affair. */
export const LISTS = /* wgsl */ `
${LIST.wgsl}
fn wordsPerBlock(list: List) -> u32 { return (list.count + 31) / 32; }
fn reachOf(site: u32) -> f32 { return numberAt(site + PlaceWords); }
`;

const shader = (body: string) => /* wgsl */ `
  ${BINDINGS}${PLACES}${LISTS}
  ${wgslConstants({ BLOCK })}

  @compute @workgroup_size(${BLOCKS_AT_ONCE})
  fn main(@builtin(global_invocation_id) id: vec3u) {
    let list = readList(words[jobs + id.z]);
    let places = readPlaces(list.places);
    let blocks = (places.size + BLOCK - 1) / BLOCK;
    if (id.x >= blocks.x * blocks.y) { return; }
    let sphere = list.spheres + 4 * id.x;
    ${body}
  }`;

const BOUND = shader(/* wgsl */ `
  let first = vec2(id.x % blocks.x, id.x / blocks.x) * BLOCK;
  let size = min(places.size - first, vec2(BLOCK));
  var low = vec3f(1e30);
  var high = vec3f(-1e30);
  for (var index = 0u; index < size.x * size.y; index++) {
    let quanta = quantaOf(placeOf(places, first + vec2(index % size.x, index / size.x)));
    low = min(low, quanta);
    high = max(high, quanta);
  }
  let bound = bitcast<vec4u>(vec4(low + high, distance(low, high)) / 2);
  for (var part = 0u; part < 4; part++) { work[sphere + part] = bound[part]; }`);

const MARK = shader(/* wgsl */ `
  if (id.y >= wordsPerBlock(list)) { return; }
  let bound = bitcast<vec4f>(vec4(work[sphere], work[sphere + 1], work[sphere + 2], work[sphere + 3]));
  var bits = 0u;
  for (var bit = 0u; bit < min(32, list.count - 32 * id.y); bit++) {
    let site = words[list.sites + 32 * id.y + bit];
    // With a margin for rounding.
    let limit = 1.0001 * (bound.w + reachOf(site) / places.quantumM) + 0.01;
    bits |= u32(distance(quantaOf(readPlace(site)), bound.xyz) <= limit) << bit;
  }
  work[list.bits + id.x * wordsPerBlock(list) + id.y] = bits;`);

/** All of one program's lists of features. They depend on no height, so two passes serve them all, before any layer. */
export class Culling {
  private readonly spheres = new Map<Places, number>();
  private readonly toBound: number[] = [];
  private readonly toMark: number[] = [];
  private mostBlocks = 0;
  private mostWords = 0;

  constructor(
    private readonly words: Words,
    /** Where the device's working memory is free from. */
    public workEnd: number,
  ) {}

  /** Returns the address of a `List` of the features at these addresses. */
  add(places: Places, sites: readonly number[]): number {
    const blocks = Math.ceil(places.width / BLOCK) * Math.ceil(places.height / BLOCK);
    const perBlock = Math.ceil(sites.length / 32);
    const known = this.spheres.get(places);
    const spheres = known ?? this.reserve(4 * blocks);
    const list = LIST.put(this.words, {
      places: places.address,
      sites: this.words.putInts(sites),
      count: sites.length,
      spheres,
      bits: this.reserve(blocks * perBlock),
    });
    if (sites.length === 0) return list;
    if (known === undefined) this.toBound.push(list);
    this.spheres.set(places, spheres);
    this.toMark.push(list);
    this.mostBlocks = Math.max(this.mostBlocks, blocks);
    this.mostWords = Math.max(this.mostWords, perBlock);
    return list;
  }

  passes(): Pass[] {
    const { words, toBound, toMark } = this;
    if (toMark.length === 0) return [];
    const across = Math.ceil(this.mostBlocks / BLOCKS_AT_ONCE);
    return [
      { source: BOUND, jobs: words.putInts(toBound), workgroups: [across, 1, toBound.length] },
      { source: MARK, jobs: words.putInts(toMark), workgroups: [across, this.mostWords, toMark.length] },
    ];
  }

  reserve(count: number): number {
    this.workEnd += count;
    return this.workEnd - count;
  }
}
