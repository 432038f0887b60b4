/** A grid of heights as few triangles, by greedy insertion (Garland and Heckbert 1995), with edges that match. */
import Delatin from 'delatin';

interface Field {
  readonly heights: Float64Array;
  /** What the triangulation is shown: an infinite height forces a vertex, and NaN forbids one. */
  readonly shown: Float64Array;
}

class Triangulation extends Delatin<Field> {
  override heightAt(column: number, row: number): number {
    const { heights, shown } = this.data;
    const at = row * this.width + column;
    if (shown[at] === Infinity && this.coords.at(-2) === column && this.coords.at(-1) === row) shown[at] = heights[at];
    return shown[at];
  }
}

/** Picks an edge's vertices from its own heights alone (Douglas and Peucker 1973), so that both its sides agree. */
function markEdge({ heights, shown }: Field, first: number, step: number, count: number, maxError: number): void {
  const spans = [[0, count - 1]];
  for (let i = 1; i < count - 1; i++) shown[first + i * step] = Number.NaN;
  for (const [from, to] of spans) {
    const start = heights[first + from * step];
    const rise = (heights[first + to * step] - start) / (to - from);
    let [worst, worstError] = [0, maxError];
    for (let i = from + 1; i < to; i++) {
      const error = Math.abs(heights[first + i * step] - start - rise * (i - from));
      if (error <= worstError) continue;
      worst = i;
      worstError = error;
    }
    if (worst === 0) continue;
    shown[first + worst * step] = Infinity;
    spans.push([from, worst], [worst, to]);
  }
}

function markOutline({ heights, shown }: Field, width: number, outlined: number): void {
  const steps = [-width, 0, width].flatMap((step) => [step - 1, step, step + 1]);
  for (let start = width; start < heights.length - width; start += width) {
    for (let at = start + 1; at < start + width - 1; at++) {
      const isInside = heights[at] === outlined;
      if (steps.some((step) => (heights[at + step] === outlined) !== isInside)) shown[at] = Infinity;
    }
  }
}

/**
 * No sample lies further than `maxError` above or below the result. Grids that share an edge get the same vertices
 * along it. With row 0 in the north, triangles run counter-clockwise from above. Ground whose height is `outlined`
 * keeps every vertex on both sides of its outline.
 */
export function simplified(heights: Float64Array, width: number, maxError: number, outlined?: number) {
  const height = heights.length / width;
  const field = { heights, shown: heights.slice() };
  if (outlined !== undefined) markOutline(field, width, outlined);
  for (const row of [0, height - 1]) markEdge(field, row * width, 1, width, maxError);
  for (const column of [0, width - 1]) markEdge(field, column, width, height, maxError);
  const mesh = new Triangulation(field, width, height);
  mesh.run(maxError);
  const { coords } = mesh;
  return {
    /** Each vertex's place in `heights`. */
    samples: Uint32Array.from({ length: coords.length / 2 }, (_, at) => coords[2 * at + 1] * width + coords[2 * at]),
    triangles: Uint32Array.from(mesh.triangles),
  };
}

/** The samples that `simplified` keeps along an edge with these heights, in order. */
export function simplifiedEdge(heights: Float64Array, maxError: number): Uint32Array {
  const field = { heights, shown: heights.slice() };
  markEdge(field, 0, 1, heights.length, maxError);
  return Uint32Array.from(heights.keys()).filter((at) => !Number.isNaN(field.shown[at]));
}
