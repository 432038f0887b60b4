/** For sorting features that were drawn elsewhere into the cells of a lattice. */
import type { Disc, Lattice } from '../../terrain/bodies/body.ts';

const found = new Float64Array(10);

export function discAroundCell(lattice: Lattice, face: number, i: number, j: number): Disc {
  lattice.place(face, i + 0.5, j + 0.5, found, 0);
  let radius = 0;
  for (let corner = 0; corner < 4; corner++) {
    lattice.place(face, i + (corner & 1), j + (corner >> 1), found, 5);
    radius = Math.max(radius, Math.hypot(found[7] - found[2], found[8] - found[3], found[9] - found[4]));
  }
  return { x: found[2], y: found[3], z: found[4], radius: radius * (1 + 1e-6) };
}

/** For the map position at `at`. Each lies in exactly one cell. */
export function isInCell(lattice: Lattice, places: Float64Array, at: number, face: number, i: number, j: number) {
  lattice.locate(places[at], places[at + 1], places[at + 2], found);
  const last = lattice.cellsAcross - 1;
  return found[0] === face && Math.min(Math.floor(found[1]), last) === i && Math.min(Math.floor(found[2]), last) === j;
}
