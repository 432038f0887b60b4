import { type Area, fitSheet } from '../area.ts';
import { SheetReader } from '../blocks.ts';
import { edgesOf } from '../chunks.ts';
import { ringMeshes, ringsOf } from '../horizon.ts';
import type { Request } from '../request.ts';
import { cut } from '../sheet.ts';
import type { Writer } from '../writer.ts';
import { tileOf } from './target.ts';

const [SMALLEST_CHUNK, LARGEST_CHUNK] = [17, 2049];
const [USUAL_SIDE, LARGEST_SIDE] = [4097, 16_385];

/** Meshes take any size, in chunks that share their edges. */
export function chunkedSheet(area: Area, request: Request, usualChunk: number) {
  const isSide = (side: number) => side >= SMALLEST_CHUNK && side <= LARGEST_CHUNK;
  const side = tileOf(request, `from ${SMALLEST_CHUNK} to ${LARGEST_CHUNK}`, isSide) ?? usualChunk;
  const sizing = { mostSide: LARGEST_SIDE, usualSide: USUAL_SIDE, acceptsAny: true };
  const { sheet } = fitSheet(area, { ...sizing, atLeast: (size) => ({ size }) });
  const chunks = cut(sheet, [side, side], 1).map(({ x, y, ...tile }) => ({ name: `x${x}_y${y}`, tile }));
  const rings = request.horizonKm === null ? [] : ringsOf(area.source, sheet, request.horizonKm);

  /** `errorM` is what the chunks were simplified to, if they were. */
  async function* horizon(writer: Writer, hasHoles: boolean, errorM?: number) {
    if (rings.length === 0) return;
    const reader = new SheetReader(writer.stored[0], writer.desk.spool);
    const tiles = chunks.map(({ tile }) => tile);
    yield* ringMeshes(writer, rings, edgesOf(reader, tiles, hasHoles, errorM));
  }
  return { sheet, chunks, ringSides: 4 * rings.length, horizon };
}
