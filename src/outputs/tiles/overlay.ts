/** The overlay's marks, on their way into tiles. */
import type { Tile } from '../../core/geometry/grid.ts';
import { tallyMarks } from '../../painting/overlay/pieces.ts';
import { type OverlayRecord, overlayJson, overlayRecord } from '../../painting/overlay/record.ts';
import { readMarks } from '../../painting/picture/marks.ts';
import type { Sheets } from '../../painting/plan/planner.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';

/** For each pixel of the painting, its mark's place in the overlay legend from 1, or 0. */
export interface MarkRaster {
  readonly width: number;
  readonly height: number;
  readonly marks: Uint8Array;
}

const BLANK: MarkRaster = { width: 1, height: 1, marks: new Uint8Array(1) };

/** Null for a world with no overlay legend. */
export function readOverlay({ overlayLegend, manifest }: WorldSettings, { painting, overlay }: Sheets) {
  if (!overlayLegend) return null;
  const { width, height } = painting;
  const read = overlay && readMarks(overlay, overlayLegend, painting);
  const record = () =>
    overlayRecord({
      overlayLegend,
      marks: read?.marks ?? null,
      markTallies: tallyMarks(overlayLegend, read, painting),
      overlayDroppedPx: read?.droppedPx ?? 0,
      shape: { width, height, pixelM: (manifest.planet.circumference_km * 1000) / width },
    }) as OverlayRecord;
  return { marks: read ? { width, height, marks: read.marks } : BLANK, record, json: () => overlayJson(record()) };
}

/** The mark under the centre of each cell of a tile. */
export function marksOn({ width, height, marks }: MarkRaster, grid: PlanetGrid, tile: Tile): Uint8Array {
  const pixelAt = (cell: number, cells: number, pixels: number) => Math.floor(((cell + 0.5) * pixels) / cells);
  const columns = Int32Array.from({ length: tile.width }, (_, x) => pixelAt(tile.column + x, grid.width, width));
  const out = new Uint8Array(tile.width * tile.height);
  for (let y = 0, at = 0, last = -1; y < tile.height; y++, at += tile.width) {
    const start = width * pixelAt(tile.row + y, grid.height, height);
    if (start === last) out.copyWithin(at, at - tile.width, at);
    else for (let x = 0; x < tile.width; x++) out[at + x] = marks[start + columns[x]];
    last = start;
  }
  return out;
}
