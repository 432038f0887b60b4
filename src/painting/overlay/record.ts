/** The overlay's features, as overlay.json holds them: in metres east of the seam and south of the top row. */
import type { Plan } from '../plan/planner.ts';
import { leastPxOf, type Mark } from '../settings/overlay-legend.ts';
import { centrelines } from './arms.ts';
import { measurePiece, type Piece, piecesOf } from './pieces.ts';
import { lengthOf } from './polyline.ts';
import { Skeleton } from './skeleton.ts';

const FORMAT_VERSION = 1;
export const OVERLAY_FILE = 'overlay.json';

/** A plan is one. */
export interface MarkedWorld extends Pick<Plan, 'overlayLegend' | 'marks' | 'markTallies' | 'overlayDroppedPx'> {
  readonly shape: Pick<Plan['shape'], 'width' | 'height' | 'pixelM'>;
}

/** How much there is of each mark. Null for a world with no overlay legend. */
export function overlaySummary({ overlayLegend, overlayDroppedPx, markTallies, shape }: MarkedWorld) {
  if (!overlayLegend) return null;
  const marks = overlayLegend.marks.map(({ name, rgb, kind, width_m, coast_jitter }, at) => {
    const { pixels, pieces, specks } = markTallies[at];
    const [share, area_km2] = [pixels / (shape.width * shape.height), (pixels * shape.pixelM ** 2) / 1e6];
    return { index: at + 1, name, rgb, kind, width_m, coast_jitter, pixels, share, area_km2, pieces, specks };
  });
  return { dropped_px: overlayDroppedPx, marks };
}

function featuresOf({ overlayLegend: legend, marks, markTallies, shape: { width, height, pixelM } }: MarkedWorld) {
  if (!legend || !marks) return [];
  const metres = (px: number) => Math.round(1000 * px * pixelM) / 1000;
  const skeleton = new Skeleton(width, height);
  const area = (piece: Piece) => {
    const { x, y, west, east, north, south } = measurePiece(piece, width);
    return {
      kind: 'area' as const,
      centre_m: [x, y].map(metres),
      area_m2: metres(piece.areaPx * pixelM),
      radius_m: metres(Math.sqrt(piece.areaPx / Math.PI)),
      extent_m: [west, north, east, south].map(metres),
    };
  };
  const paths = (piece: Piece, { width_m }: Mark) =>
    centrelines(piece, skeleton).map((points) => ({
      kind: 'path' as const,
      width_m,
      length_m: metres(lengthOf(points)),
      points_m: points.map((point) => point.map(metres)),
    }));
  return legend.marks.flatMap((mark, at) => {
    if (markTallies[at].pieces === 0) return [];
    return piecesOf({ width, height, marks }, at + 1, leastPxOf(mark, legend)).flatMap((piece, number) =>
      (mark.kind === 'path' ? paths(piece, mark) : [area(piece)]).map((shape) => ({
        mark: mark.name,
        index: at + 1,
        piece: number,
        ...shape,
      })),
    );
  });
}

/** Null for a world with no overlay legend. */
export function overlayRecord(world: MarkedWorld) {
  const summary = overlaySummary(world);
  const { shape } = world;
  return (
    summary && {
      format_version: FORMAT_VERSION,
      circumference_m: Math.round(1000 * shape.width * shape.pixelM) / 1000,
      height_m: shape.height * shape.pixelM,
      pixel_m: shape.pixelM,
      ...summary,
      features: featuresOf(world),
    }
  );
}

export type OverlayRecord = NonNullable<ReturnType<typeof overlayRecord>>;

/** A line for each mark and each feature. */
export function overlayJson(record: OverlayRecord): string {
  const written = (value: unknown) =>
    Array.isArray(value) && value.length > 0
      ? `[\n${value.map((each) => `    ${JSON.stringify(each)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
  const fields = Object.entries(record).map(([key, value]) => `  "${key}": ${written(value)}`);
  return `{\n${fields.join(',\n')}\n}\n`;
}

/** The text of a world's overlay.json, if it has one. */
export function overlayText(world: MarkedWorld): string | null {
  const record = overlayRecord(world);
  return record && overlayJson(record);
}
