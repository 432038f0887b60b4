/** A painted path as lines that each run from an end or a fork to the next. */
import type { Piece } from './pieces.ts';
import { centreOf, lengthOf, type Point, simplified, smoothed, unwrapped } from './polyline.ts';
import type { Skeleton } from './skeleton.ts';

/** Pixels in order. A ring's last is its first. */
type Arm = number[];

/** A side arm shorter than this many half-widths of its stroke is a corner or a bump of the brush. */
const SPUR_HALF_WIDTHS = 2;
const TOLERANCE_PX = 0.1;

const endsOf = (arm: Arm) => [arm[0], arm[arm.length - 1]];

/** Walks a graph from each node that has not two links, and then round each ring that is left. */
function chains<Node>(links: Map<Node, Node[]>): Node[][] {
  const walked = new Map<Node, Node[]>([...links.keys()].map((node) => [node, []]));
  const found: Node[][] = [];
  const onward = (node: Node) => links.get(node)?.find((next) => !walked.get(node)?.includes(next));
  const isPlain = (node: Node) => links.get(node)?.length === 2;
  const nodes = [...links.keys()];
  for (const start of [...nodes.filter((node) => !isPlain(node)), ...nodes.filter(isPlain)]) {
    while (onward(start) !== undefined) {
      const chain = [start];
      for (let node = start, next = onward(node); next !== undefined; next = isPlain(node) ? onward(node) : undefined) {
        walked.get(node)?.push(next);
        walked.get(next)?.push(node);
        chain.push(next);
        node = next;
      }
      found.push(chain);
    }
  }
  return found;
}

/** The arms of a skeleton, less the spurs and pinholes that a ragged stroke leaves. */
function prunedArms(skeleton: Skeleton, pixels: number[]): Arm[] {
  const links = new Map(pixels.map((pixel) => [pixel, skeleton.linksOf(pixel)]));
  const linksAt = (pixel: number) => links.get(pixel) as number[];
  const cut = (arm: Arm) => {
    for (let i = 1; i < arm.length; i++) {
      linksAt(arm[i]).splice(linksAt(arm[i]).indexOf(arm[i - 1]), 1);
      linksAt(arm[i - 1]).splice(linksAt(arm[i - 1]).indexOf(arm[i]), 1);
    }
  };
  for (;;) {
    const arms = chains(links);
    const joined = new Set<string>();
    const faults = arms
      .toSorted((a, b) => a.length - b.length)
      .filter((arm) => {
        const [first, last] = endsOf(arm).sort((a, b) => a - b);
        const forks = [first, last].filter((end) => linksAt(end).length > 2);
        const shortPx = SPUR_HALF_WIDTHS * Math.max(...forks.map((end) => skeleton.halfWidthAt(end))) + 2;
        const isLoop = first === last || joined.has(`${first} ${last}`);
        joined.add(`${first} ${last}`);
        return isLoop ? arm.length <= 3 * shortPx : forks.length === 1 && arm.length <= shortPx;
      });
    if (faults.length === 0) return arms;
    // Of the two spurs at a square end, the one that is cut leaves the other as the end of the line.
    for (const arm of faults) if (endsOf(arm).some((end) => linksAt(end).length > 2)) cut(arm);
  }
}

/** Two strokes that cross thin to several forks close together. They are made one. */
function joinForks(arms: Arm[], skeleton: Skeleton): Arm[] {
  const meeting = new Map<number, number>();
  for (const end of arms.flatMap(endsOf)) meeting.set(end, (meeting.get(end) ?? 0) + 1);
  const merged = new Map<number, number>();
  const forkOf = (pixel: number): number => (merged.has(pixel) ? forkOf(merged.get(pixel) as number) : pixel);
  const kept = arms.filter((arm) => {
    const shortPx = Math.max(...endsOf(arm).map((end) => skeleton.halfWidthAt(end))) + 2;
    if (arm.length > shortPx || endsOf(arm).some((end) => (meeting.get(end) as number) < 3)) return true;
    const [first, last] = endsOf(arm).map(forkOf);
    if (first === last) return false;
    const apart = unwrapped([centreOf(first, skeleton.width), centreOf(last, skeleton.width)], skeleton.width);
    if (lengthOf(apart) > shortPx) return true;
    const middle = arm.length > 2 ? arm[arm.length >> 1] : first;
    for (const fork of [first, last]) if (fork !== middle) merged.set(fork, middle);
    return false;
  });
  return kept.map((arm) => arm.map(forkOf));
}

/** In pixels. Arms that meet end on the very same point, give or take a turn of the world. */
export function centrelines(piece: Piece, skeleton: Skeleton): Point[][] {
  const { width } = skeleton;
  const pixels = skeleton.thin(piece);
  const arms = pixels.length > 1 ? joinForks(prunedArms(skeleton, pixels), skeleton) : [[pixels[0], pixels[0]]];
  return arms.map((arm) => {
    const line = unwrapped(
      arm.map((pixel) => centreOf(pixel, width)),
      width,
    );
    const points = simplified(smoothed(line, 2.5), TOLERANCE_PX);
    const turns = Math.floor(points.reduce((least, [x]) => Math.min(least, x), Infinity) / width);
    return points.map(([x, y]) => [x - turns * width, y]);
  });
}
