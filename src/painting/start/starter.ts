/** Worlds to begin with, painted here with a round brush. */

import { wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { WorldForm } from '../../processes/land.ts';
import type { Rgb } from '../settings/shared-fields.ts';

/** A class, a radius in pixels, and the points that the brush passes through. */
type Stroke = [classIndex: number, radius: number, points: number[]];

export interface StarterClass {
  readonly name: string;
  readonly rgb: Rgb;
  readonly remark?: string;
  readonly keys: { readonly peak_m?: number; readonly sea?: boolean } & Record<string, unknown>;
}

export interface Starter {
  readonly shape: WorldForm;
  readonly widthKm: number;
  readonly cellM: number;
  readonly size: readonly [width: number, height: number];
  /** Enough to hide that a round brush made the shores. */
  readonly jitterPx: number;
  /** The first fills the painting, and the strokes go over it in order. */
  readonly classes: readonly StarterClass[];
  readonly strokes: readonly Stroke[];
  /** The points of a river, for the overlay. */
  readonly river?: number[];
  /** The preview's colours for land, from the lowest to the highest. */
  readonly landColours?: readonly Rgb[];
  /** How deep each size of bay is beside the last, where the default is too smooth. */
  readonly jitterGain?: number;
}

export const [BLUE, GREEN] = [
  [70, 140, 190],
  [150, 200, 105],
];
const [DARK, SAND, BROWN, GREY, PALE, WHITE] = [
  [60, 135, 80],
  [235, 215, 150],
  [150, 100, 70],
  [120, 115, 125],
  [130, 215, 235],
  [245, 245, 250],
];

const sea = (depth_m: number): StarterClass => ({ name: 'ocean', rgb: BLUE, keys: { sea: true, depth_m } });
const lowland = (peak_m: number): StarterClass => ({
  name: 'lowland',
  rgb: GREEN,
  remark: 'A plain, with hills on about a third of it.',
  keys: { peak_m, massif: { fraction: 0.35 } },
});

// biome-ignore format: tables
export const STARTERS = {
  world: {
    shape: 'cylinder', widthKm: 40, cellM: 16, size: [1536, 768], jitterPx: 40,
    classes: [
      sea(400),
      lowland(220),
      { name: 'highland', rgb: DARK, keys: { peak_m: 1200 } },
      { name: 'desert', rgb: SAND, remark: 'Hard and soft beds, worn into mesas.', keys: { peak_m: 300, beds: { thickness_m: 90, plateau: 0.3 } } },
      { name: 'lake', rgb: PALE, keys: { lake: true } },
    ],
    strokes: [
      [1, 175, [330, 330, 520, 290, 700, 380, 820, 450]],
      [1, 105, [300, 480, 430, 570]],
      [1, 70, [850, 330, 960, 200]],
      [1, 95, [1230, 520, 1330, 430]],
      [1, 55, [1470, 170, 1590, 130]],
      [1, 26, [1130, 150, 1150, 175]],
      [1, 20, [1070, 660, 1095, 650]],
      [2, 115, [340, 245, 520, 230, 660, 320, 800, 440]],
      [2, 55, [1250, 505, 1320, 440]],
      [3, 80, [310, 490, 420, 560]],
      [4, 17, [560, 428, 590, 424]], [4, 11, [590, 424, 612, 446]],
    ],
  },
  mountains: {
    shape: 'flat', widthKm: 30, cellM: 15, size: [1200, 800], jitterPx: 0,
    classes: [
      { name: 'range', rgb: DARK, remark: 'Steep, close valleys, cut by rivers alone.', keys: { peak_m: 1800, repose_deg: 26, lithology_mix: 0.82 } },
      { name: 'plain', rgb: GREEN, remark: 'With no sea, rivers leave by the lowest edge.', keys: { peak_m: 150 } },
    ],
    strokes: [[1, 60, [-40, 760, 130, 860]]],
  },
  alpine: {
    shape: 'flat', widthKm: 60, cellM: 30, size: [1024, 1024], jitterPx: 0,
    classes: [
      { name: 'alps', rgb: DARK, remark: 'Glaciers have left troughs, cirques and lakes.', keys: { peak_m: 3100, repose_deg: 27, ice_line_m: 850 } },
      { name: 'massif', rgb: GREY, remark: 'Harder rock, which stands steeper.', keys: { peak_m: 4800, repose_deg: 46, ice_line_m: 1150 } },
      { name: 'foreland', rgb: GREEN, keys: { peak_m: 450 } },
    ],
    strokes: [[1, 150, [400, 640, 560, 480, 720, 330]], [2, 150, [-60, 200, 130, 0]]],
  },
  canyon: {
    shape: 'flat', widthKm: 40, cellM: 20, size: [1024, 1024], jitterPx: 0,
    classes: [
      { name: 'plateau', rgb: SAND, remark: 'Level beds, cut by the river on the overlay.', keys: { peak_m: 1600, repose_deg: 33, beds: { thickness_m: 380, plateau: 0.47 }, surface: { biome: 'steppe', rock_slope_degrees: 32, colours: { rock: [160, 104, 74] } } } },
    ],
    strokes: [],
    landColours: [[128, 110, 84], [168, 104, 72], [196, 126, 86], [176, 108, 80], [214, 168, 120], [198, 150, 108], [206, 190, 146]],
    river: [1030, 230, 900, 270, 820, 380, 720, 390, 640, 330, 540, 380, 500, 500, 400, 570, 290, 540, 190, 610, 120, 720, -6, 760],
  },
  'volcanic-island': {
    shape: 'flat', widthKm: 30, cellM: 15, size: [1200, 900], jitterPx: 26,
    classes: [
      sea(900),
      { name: 'old_hills', rgb: DARK, keys: { peak_m: 450 } },
      { name: 'cone', rgb: BROWN, keys: { peak_m: 2000, volcano: { kind: 'cone' } } },
      { name: 'caldera', rgb: GREY, keys: { peak_m: 900, volcano: { kind: 'caldera', erosion: 0.7 } } },
    ],
    strokes: [
      [1, 280, [440, 420, 480, 470]], [1, 190, [600, 500, 880, 560]], [1, 70, [820, 420, 930, 230]],
      [2, 270, [440, 420, 450, 430]], [3, 165, [890, 570, 895, 572]],
    ],
  },
  fjord: {
    shape: 'flat', widthKm: 60, cellM: 30, size: [1200, 900], jitterPx: 36,
    classes: [
      sea(300),
      { name: 'fells', rgb: GREY, remark: 'Ice reached the sea, and cut its valleys below it.', keys: { peak_m: 1600, ice_line_m: 250, beds: { thickness_m: 500, contrast: 1.5, plateau: 0.15 } } },
    ],
    strokes: [[1, 480, [760, -100, 700, 400, 820, 1000]], [1, 300, [1200, 0, 1200, 900]], [1, 28, [130, 250, 150, 330]], [1, 20, [160, 640, 190, 690]]],
  },
  planet: {
    shape: 'sphere', widthKm: 40_000, cellM: 12_500, size: [2048, 1024], jitterPx: 70, jitterGain: 0.72,
    classes: [
      sea(3800),
      lowland(1300),
      { name: 'range', rgb: DARK, keys: { peak_m: 6000, massif: { fraction: 0.7 } } },
      { name: 'old_range', rgb: BROWN, keys: { peak_m: 2400 } },
      { name: 'ice_cap', rgb: WHITE, keys: { peak_m: 2000, snow: true } },
    ],
    strokes: [
      [1, 125, [250, 230, 420, 260, 470, 350]], [1, 36, [470, 400, 540, 500]], [1, 100, [620, 560, 660, 620]], [1, 52, [610, 680, 580, 800]],
      [1, 120, [1050, 270, 1300, 240, 1580, 270]], [1, 85, [1380, 370, 1530, 400]], [1, 115, [1010, 470, 1110, 510]], [1, 72, [1130, 600, 1140, 700]],
      [1, 78, [1700, 680, 1810, 690]], [1, 17, [1545, 500, 1590, 545]], [1, 27, [1670, 505, 1682, 490]], [1, 9, [1625, 575, 1690, 582]], [1, 16, [1765, 540, 1830, 562]],
      [1, 14, [1940, 790, 1965, 750]], [1, 13, [1700, 300, 1715, 250]], [4, 85, [0, 1010, 700, 990, 1400, 985, 2048, 1010]],
      [2, 30, [190, 190, 320, 290, 400, 400]], [2, 24, [545, 540, 575, 660, 560, 790]], [2, 36, [1110, 330, 1260, 320, 1400, 340, 1490, 300]],
      [3, 24, [500, 260, 540, 350]], [3, 34, [1170, 480, 1160, 660]], [3, 20, [1290, 150, 1310, 250]], [3, 22, [1850, 650, 1855, 720]],
    ],
  },
} satisfies Record<string, Starter>;

export type StarterName = keyof typeof STARTERS;

/** Calls `paint` for each pixel under a stroke. */
export function brush(
  { size: [width, height], shape }: Starter,
  radius: number,
  points: number[],
  paint: (pixel: number) => void,
) {
  for (let i = 0; i + 3 < points.length; i += 2) {
    const [fromX, fromY, toX, toY] = points.slice(i, i + 4);
    const [alongX, alongY] = [toX - fromX, toY - fromY];
    for (let y = Math.max(0, Math.min(fromY, toY) - radius); y < Math.min(height, Math.max(fromY, toY) + radius); y++) {
      for (let x = Math.min(fromX, toX) - radius; x < Math.max(fromX, toX) + radius; x++) {
        const t = Math.min(1, Math.max(0, ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2)));
        const isUnder = (x - fromX - t * alongX) ** 2 + (y - fromY - t * alongY) ** 2 < radius ** 2;
        if (isUnder && (shape !== 'flat' || (x >= 0 && x < width))) paint(y * width + wrap(x, width));
      }
    }
  }
}

export function starterPainting(starter: Starter): { width: number; height: number; rgb: Uint8Array } {
  const [width, height] = starter.size;
  const classes = new Uint8Array(width * height);
  for (const [index, radius, points] of starter.strokes)
    brush(starter, radius, points, (pixel) => classes.fill(index, pixel, pixel + 1));
  const rgb = new Uint8Array(3 * classes.length).map(
    (_, at) => starter.classes[classes[Math.floor(at / 3)]].rgb[at % 3],
  );
  return { width, height, rgb };
}

/** The same world at another width. Heights follow a smaller world down, and grow slowly with a larger one. */
export function resized(starter: Starter, widthKm = starter.widthKm, shape = starter.shape): Starter {
  const scale = widthKm / starter.widthKm;
  // A sphere's land is narrower than it is painted.
  const room = scale * (shape === 'sphere' && starter.shape !== 'sphere' ? 0.8 : 1);
  const lift = room < 1 ? room : Math.min(5, power(room, 0.3));
  const brief = (value: number) => Number(value.toPrecision(2));
  const classes = starter.classes.map((each) => {
    const { peak_m } = each.keys;
    return peak_m ? { ...each, keys: { ...each.keys, peak_m: Math.max(1, brief(peak_m * lift)) } } : each;
  });
  return { ...starter, widthKm, shape, classes, cellM: scale === 1 ? starter.cellM : brief(starter.cellM * scale) };
}
