/**
 * Roads join the settlements of each stretch of passable land as a tree. It grows by the cheapest way to the nearest
 * place not yet joined (Takahashi and Matsuyama 1980), so it is never dearer than the minimum spanning tree, and roads
 * fork where that one would run two side by side. Each way is found over blocks, and then over the pixels along it.
 */
import { Patches } from '../../picture/patches.ts';
import { centreOf, everyPixelAlong, lengthOf, type Point, smoothed, unwrapped } from '../polyline.ts';
import { type Country, eachWithin, type Wanted } from './country.ts';
import { slopeDegrees } from './relief.ts';
import { Router } from './router.ts';
import type { Settlement } from './settlements.ts';

/** Costs, where blank and level ground is 1. A road cannot be drawn over other paint, and would have a gap there. */
const ON_A_ROAD = 0.002;
const UNDER_PAINT = 12;
const A_DECIMETRE_OF_RIVER = 0.25;
const DOUBLING_SLOPE_DEG = 14;
/** Marsh, soil and old boundaries, which the terrain does not know of. Without them a plain's roads would be ruled. */
const WANDER = { wavelengthBlocks: 26, octaves: 4, gain: 0.62, strength: 0.5 };
const CORRIDOR_BLOCKS = 3;
const SMOOTHING_POINTS = 3.5;
/** The narrowest road whose pixels all share a side, so that it has no pinches when a tile enlarges it. */
const LEAST_RADIUS_PX = Math.SQRT1_2;

/** A settlement, or several with the roads that already join them. */
interface Place {
  readonly pixels: number[];
  readonly blocks: Set<number>;
}

class RoadBuilder {
  lengthPx = 0;
  hiddenPx = 0;
  /** 1 where a road may pass. */
  readonly passable: Uint8Array;
  private readonly isJoined: Uint8Array;
  private readonly overBlocks: Router;
  private readonly overPixels: Router;
  private readonly wander: Float32Array;

  /** `isBuilt` flags the marks that are settlements or roads. */
  constructor(
    private readonly country: Country,
    private readonly wanted: Wanted,
    private readonly isBuilt: Uint8Array,
    built: Patches,
  ) {
    const { width, height, blocks, blockM, blockColumns, marks, landPx, blockSlopesDeg, blockRivers } = country;
    const passable = new Uint8Array(width * height);
    this.passable = passable;
    this.isJoined = new Uint8Array(width * height);
    this.overBlocks = new Router(blocks, blockM, country.blockHeightsM);
    this.overPixels = new Router(country, country.pixelM, country.relief.heightsM);
    this.wander = country.noise('roads', WANDER.wavelengthBlocks * blockM, WANDER.octaves, WANDER.gain);

    const suits = country.suits(wanted.generate);
    const [openPx, paintedPx] = [0, 1].map(() => new Uint16Array(landPx.length));
    country.eachRun((y, from, to, blockRow) => {
      for (let x = from, pixel = y * width + from; x < to; x++, pixel++) {
        if (!suits(pixel)) continue;
        passable[pixel] = 1;
        (marks[pixel] === 0 ? openPx : paintedPx)[blockRow + blockColumns[x]]++;
      }
    });
    const { costs } = this.overBlocks;
    for (let block = 0; block < costs.length; block++) {
      const passablePx = openPx[block] + paintedPx[block];
      if (passablePx === 0) continue;
      const barred = Math.max(0, 1 - passablePx * blocks.perPxX * blocks.perPxY);
      const hindrance = 1 + 6 * barred + ((UNDER_PAINT - 1) * paintedPx[block]) / passablePx;
      costs[block] = hindrance * this.groundCost(block, blockSlopesDeg[block], blockRivers[block] * blocks.perPxX);
    }
    // What is built may be followed anywhere: over water it is somebody's bridge.
    built.forEachRun((_, y, from, to) => {
      passable.fill(1, y * width + from, y * width + to);
      for (let x = from; x < to; x++) costs[country.blockOf(y * width + x)] = ON_A_ROAD;
    });
  }

  private groundCost(block: number, slopeDeg: number, river: number): number {
    const ground = 1 + (slopeDeg / DOUBLING_SLOPE_DEG) ** 2 + A_DECIMETRE_OF_RIVER * river;
    return ground * Math.exp(WANDER.strength * this.wander[block]);
  }

  private pixelCost(pixel: number, block: number): number {
    const { marks, relief } = this.country;
    if (!this.passable[pixel]) return 0;
    if (this.isBuilt[marks[pixel]]) return ON_A_ROAD;
    const cost = this.groundCost(block, slopeDegrees(relief.slopes[pixel]), relief.rivers[pixel]);
    return marks[pixel] === 0 ? cost : UNDER_PAINT * cost;
  }

  /** Joins places that can all be reached from each other. */
  join([first, ...others]: Place[]): void {
    const waiting = new Map<number, Place[]>();
    for (const place of others)
      for (const block of place.blocks) waiting.set(block, [...(waiting.get(block) ?? []), place]);
    const isWaiting = (block: number) => (waiting.get(block)?.length ?? 0) > 0;
    this.overBlocks.forget();
    this.adopt(first.pixels);
    for (let left = others.length; left > 0; left--) {
      const blocks = this.overBlocks.search(isWaiting) as number[];
      const [place] = waiting.get(blocks[0]) as Place[];
      for (const block of place.blocks) waiting.set(block, waiting.get(block)?.filter((each) => each !== place) ?? []);
      this.build(this.wayAlong(blocks, place));
      this.adopt(place.pixels);
    }
  }

  private adopt(pixels: Iterable<number>): void {
    for (const pixel of pixels) {
      this.isJoined[pixel] = 1;
      this.overBlocks.startAt(this.country.blockOf(pixel));
    }
  }

  /** A block may hide a barrier, so the corridor widens until there is a way through. */
  private wayAlong(route: number[], place: Place): number[] {
    const { country, overPixels: router } = this;
    const { blocks, width, height } = country;
    for (let reach = CORRIDOR_BLOCKS, stride = 1; ; reach *= 3, stride *= 3) {
      const corridor = new Set<number>();
      for (let i = 0; i < route.length; i += stride) {
        eachWithin(blocks, ...centreOf(route[i], blocks.width), reach, (block) => corridor.add(block));
      }
      const fill = (costOf: (pixel: number, block: number) => number) => {
        for (const block of corridor) {
          const [x, y] = centreOf(block, blocks.width);
          const right = Math.min(width, Math.ceil((x + 0.5) / blocks.perPxX));
          for (
            let row = Math.floor((y - 0.5) / blocks.perPxY);
            row < Math.min(height, (y + 0.5) / blocks.perPxY);
            row++
          ) {
            for (let column = Math.floor((x - 0.5) / blocks.perPxX); column < right; column++) {
              router.costs[row * width + column] = costOf(row * width + column, block);
            }
          }
        }
      };
      fill((pixel, block) => this.pixelCost(pixel, block));
      for (const pixel of place.pixels) if (router.costs[pixel] > 0) router.startAt(pixel);
      const way = router.search((pixel) => this.isJoined[pixel] === 1);
      router.forget();
      fill(() => 0);
      if (way) return way;
    }
  }

  private build(way: number[]): void {
    const { country, wanted, passable, isBuilt } = this;
    const { width, marks, pixelM } = country;
    const isOpen = (pixel: number) => passable[pixel] === 1 && marks[pixel] === 0;
    const line = unwrapped(
      way.map((pixel) => centreOf(pixel, width)),
      width,
    );
    const points = smoothed(line, SMOOTHING_POINTS, (from, to) => everyPixelAlong(from, to, country, isOpen));
    const radius = Math.max(LEAST_RADIUS_PX, (wanted.width_m ?? 0) / pixelM / 2);
    const paved = new Set<number>();
    for (let i = 1; i < points.length; i++) {
      const [from, to] = [marks[way[i - 1]], marks[way[i]]];
      const segment: [Point, Point] = [points[i - 1], points[i]];
      if (isBuilt[from] && isBuilt[to] && lengthOf(segment) < 2) continue;
      if (from && to && !(isBuilt[from] && isBuilt[to])) {
        this.hiddenPx += lengthOf(segment);
        continue;
      }
      this.lengthPx += lengthOf(segment);
      everyPixelAlong(...segment, country, (_, x, y) => {
        eachWithin(country, x, y, radius, (pixel) => isOpen(pixel) && paved.add(pixel));
        return true;
      });
    }
    for (const pixel of paved) country.put(pixel, wanted.index);
    this.adopt([...paved, ...way.filter((pixel) => marks[pixel] > 0)]);
  }
}

/** `builtMarks` are those of all settlements and roads. */
export function buildRoads(country: Country, wanted: Wanted, settlements: readonly Settlement[], builtMarks: number[]) {
  const { width, height, marks, pixelM } = country;
  const outcome = { index: wanted.index, kind: 'road' as const, settlements: settlements.length };
  if (settlements.length < 2) return { ...outcome, networks: settlements.length, length_km: 0, hidden_km: 0 };
  const sheet = { width, height, wrapsX: true };
  const isBuilt = new Uint8Array(256).map((_, mark) => Number(builtMarks.includes(mark)));
  const built = new Patches(marks, isBuilt, sheet);
  const builder = new RoadBuilder(country, wanted, isBuilt, built);
  const stretches = new Patches(builder.passable, [0, 1], sheet);

  const places = new Map<number, Place>();
  const networks = new Map<number, Place[]>();
  for (const settlement of settlements) {
    const [x, y] = [Math.floor(settlement.x), Math.floor(settlement.y)];
    const [patch, stretch] = [built.at(x, y), stretches.at(x, y)];
    if (places.has(patch)) continue;
    const place: Place = { pixels: [], blocks: new Set() };
    places.set(patch, place);
    if (!networks.has(stretch)) networks.set(stretch, []);
    networks.get(stretch)?.push(place);
  }
  built.forEachRun((patch, y, from, to) => {
    const place = places.get(patch);
    for (let pixel = y * width + from; place && pixel < y * width + to; pixel++) {
      place.pixels.push(pixel);
      place.blocks.add(country.blockOf(pixel));
    }
  });
  for (const network of networks.values()) if (network.length > 1) builder.join(network);
  const [length_km, hidden_km] = [builder.lengthPx, builder.hiddenPx].map((px) => (px * pixelM) / 1000);
  return { ...outcome, networks: networks.size, length_km, hidden_km };
}
