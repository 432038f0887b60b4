/** Stand-ins for plants, of a few dozen triangles each, to be swapped for an artist's own. */
import { mix, uniform } from '../../core/math/hash.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Model } from '../../formats/mesh/model.ts';
import type { Form } from './schema.ts';

/** A surface of revolution: (radius, height) from the bottom up, about an axis through `at`. */
interface Part {
  readonly isWood?: boolean;
  readonly sides: number;
  readonly outline: readonly (readonly [number, number])[];
  readonly at?: readonly [number, number];
  /** By what share each corner is moved at random. */
  readonly ragged?: number;
}

const trunk = (radius: number, top: number): Part => ({
  isWood: true,
  sides: 5,
  // It starts below the ground, so that it reaches it on a slope.
  outline: [
    [0, -0.06],
    [1.2 * radius, -0.06],
    [0.6 * radius, top],
    [0, top],
  ],
});

const bough = (radius: number, bottom: number, top: number): Part => ({
  sides: 7,
  ragged: 0.22,
  outline: [
    [0, bottom + 0.04],
    [radius, bottom],
    [0, top],
  ],
});

const clump = (x: number, y: number, radius: number, bottom: number, top: number): Part => ({
  sides: 6,
  ragged: 0.25,
  at: [x, y],
  outline: [0, 0.8, 1, 0.68, 0].map((share, ring) => [
    share * radius,
    bottom + (top - bottom) * [0, 0.16, 0.5, 0.85, 1][ring],
  ]),
});

/** Leaves that arch out from a point: how many, where from, and each one's rise, fall, reach and half width. */
interface Spray {
  readonly count: number;
  readonly from: number;
  readonly peak: number;
  readonly tip: number;
  readonly reach: number;
  readonly halfWidth: number;
}

/** One unit wide and one tall. */
const SHAPES: Record<Form, readonly (Part | Spray)[]> = {
  conifer: [
    trunk(0.04, 0.3),
    bough(0.5, 0.13, 0.55),
    bough(0.39, 0.33, 0.72),
    bough(0.28, 0.53, 0.87),
    bough(0.17, 0.72, 1),
  ],
  broadleaf: [
    trunk(0.035, 0.5),
    clump(0.02, 0, 0.33, 0.46, 1),
    clump(0.2, 0.1, 0.29, 0.28, 0.74),
    clump(-0.18, 0.15, 0.27, 0.33, 0.8),
    clump(-0.04, -0.22, 0.28, 0.26, 0.7),
  ],
  palm: [
    trunk(0.026, 0.87),
    { count: 9, from: 0.86, peak: 0.93, tip: 0.72, reach: 0.5, halfWidth: 0.06 },
    { count: 5, from: 0.86, peak: 1, tip: 0.95, reach: 0.36, halfWidth: 0.05 },
  ],
  shrub: [clump(0.1, 0.04, 0.38, -0.15, 1), clump(-0.22, -0.1, 0.28, -0.15, 0.7)],
  grass: [
    { count: 9, from: -0.05, peak: 0.55, tip: 0.75, reach: 0.5, halfWidth: 0.03 },
    { count: 6, from: -0.05, peak: 0.6, tip: 1, reach: 0.22, halfWidth: 0.03 },
  ],
  prop: [
    {
      sides: 4,
      outline: [
        [0, 0],
        [0.5, 0],
        [0.5, 1],
        [0, 1],
      ],
    },
  ],
};

const BARK: Triple = [0.085, 0.058, 0.036];

type Corners = (readonly number[])[];

function turned({ sides, outline, at = [0, 0], ragged = 0 }: Part, seed: number): [Corners, Corners] {
  const corners = outline.flatMap(([radius, height], ring) =>
    Array.from({ length: sides }, (_, side) => {
      const shift = radius > 0 ? ragged * (uniform(mix(mix(seed, ring), side)) - 0.5) : 0;
      const angle = (2 * Math.PI * (side + 0.37 * seed)) / sides;
      return [
        at[0] + radius * (1 + 2 * shift) * Math.cos(angle),
        at[1] + radius * (1 + 2 * shift) * Math.sin(angle),
        height - 0.25 * shift,
      ];
    }),
  );
  const faces = outline.slice(1).flatMap(([radius], ring) =>
    Array.from({ length: sides }, (_, side) => {
      const [here, next] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      return [
        ...(outline[ring][0] > 0 ? [[here, next, next + sides]] : []),
        ...(radius > 0 ? [[here, next + sides, here + sides]] : []),
      ];
    }).flat(),
  );
  return [corners, faces];
}

/** Each leaf has two faces, since engines hide the back of one. */
function sprayed({ count, from, peak, tip, reach, halfWidth }: Spray, seed: number): [Corners, Corners] {
  const leaves = Array.from({ length: count }, (_, leaf) => {
    const angle = (2 * Math.PI * (leaf + 0.6 * uniform(mix(seed, leaf)))) / count;
    const at = (out: number, aside: number, height: number) => [
      out * Math.cos(angle) - aside * Math.sin(angle),
      out * Math.sin(angle) + aside * Math.cos(angle),
      height,
    ];
    const blade = [at(0, 0, from), at(reach / 2, -halfWidth, peak), at(reach, 0, tip), at(reach / 2, halfWidth, peak)];
    return [...blade, ...blade];
  });
  const faces = leaves.flatMap((_, leaf) =>
    [
      [0, 1, 3],
      [1, 2, 3],
      [4, 7, 5],
      [5, 7, 6],
    ].map((face) => face.map((corner) => 8 * leaf + corner)),
  );
  return [leaves.flat(), faces];
}

/**
 * At the species' own size, z up, with its foot at the origin. Its materials are leaves, in `colour` (linear), and
 * then bark if it has a trunk.
 */
export function plantModel(
  { form, heightM, widthM }: { form: Form; heightM: number; widthM: number },
  colour: Triple,
): Model {
  const [positions, triangles, materialOf]: number[][] = [[], [], []];
  for (const [seed, part] of SHAPES[form].entries()) {
    const [corners, faces] = 'sides' in part ? turned(part, seed) : sprayed(part, seed);
    const first = positions.length / 3;
    triangles.push(...faces.flat().map((corner) => first + corner));
    materialOf.push(...faces.map(() => Number('isWood' in part)));
    positions.push(...corners.flatMap(([x, y, z]) => [x * widthM, y * widthM, z * heightM]));
  }
  const materials = [
    { name: `${form}_leaves`, colour },
    { name: 'bark', colour: BARK },
  ];
  return {
    positions: Float64Array.from(positions),
    triangles: Uint32Array.from(triangles),
    look: {
      materials: materials.slice(0, 1 + Math.max(...materialOf)),
      materialOf: Uint16Array.from(materialOf),
      uvs: new Float32Array(2 * triangles.length),
    },
  };
}
