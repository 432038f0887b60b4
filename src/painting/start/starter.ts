/** A small world to begin with, painted here. */
import { wrap } from '../../core/math/curves.ts';
import type { NewClass } from './world-files.ts';

export const STARTER_CIRCUMFERENCE_KM = 20;
/** Enough to hide that a round brush made it. */
export const STARTER_JITTER_PX = 40;
const [WIDTH, HEIGHT] = [1536, 768];

export const STARTER_CLASSES: NewClass[] = [
  { name: 'ocean', rgb: [70, 140, 190], ground: 'ocean' },
  { name: 'lowland', rgb: [150, 200, 105], ground: 'lowland' },
  { name: 'highland', rgb: [60, 135, 80], ground: 'highland' },
  { name: 'desert', rgb: [235, 215, 150], ground: 'desert' },
];

/** Brush strokes, in the order painted: a class, a radius, and the points that the brush passes through. */
// biome-ignore format: a table
const STROKES: [classIndex: number, radius: number, points: number[]][] = [
  [1, 175, [330, 330, 520, 290, 700, 380, 820, 450]],
  [1, 105, [300, 480, 430, 570]],
  [1, 70, [850, 330, 960, 200]],
  [1, 95, [1230, 520, 1330, 430]],
  [1, 55, [1470, 170, 1590, 130]],
  [1, 26, [1130, 150, 1150, 175]],
  [1, 20, [1070, 660, 1095, 650]],
  [2, 72, [350, 270, 520, 255, 660, 330, 800, 440]],
  [2, 45, [1250, 505, 1320, 440]],
  [3, 62, [330, 490, 420, 540]],
];

function isUnderBrush(x: number, y: number, radius: number, points: number[]): boolean {
  for (let i = 0; i + 3 < points.length; i += 2) {
    const [alongX, alongY] = [points[i + 2] - points[i], points[i + 3] - points[i + 1]];
    const [dx, dy] = [wrap(x - points[i] + WIDTH / 2, WIDTH) - WIDTH / 2, y - points[i + 1]];
    const t = Math.min(1, Math.max(0, (dx * alongX + dy * alongY) / (alongX ** 2 + alongY ** 2)));
    if ((dx - t * alongX) ** 2 + (dy - t * alongY) ** 2 < radius ** 2) return true;
  }
  return false;
}

export function starterPainting(): { width: number; height: number; rgb: Uint8Array } {
  const rgb = new Uint8Array(3 * WIDTH * HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const stroke = STROKES.findLast((each) => isUnderBrush(x, y, each[1], each[2]));
      rgb.set(STARTER_CLASSES[stroke?.[0] ?? 0].rgb, 3 * (y * WIDTH + x));
    }
  }
  return { width: WIDTH, height: HEIGHT, rgb };
}
