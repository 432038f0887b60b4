import { CELLS, MESH_CELLS, MESH_PLANE, MESH_ROW, NODE, NODE_CHILDREN, NODE_WORDS } from './records';

/** Makes the node at `tree` over a square of cells, with the nodes below it after it. Voids widen no box. */
function boxCells(mesh: usize, column: i32, row: i32, cells: i32, tree: usize): usize {
  let next = tree + 4 * NODE_WORDS;
  for (let lane = 0; lane < 4; lane++) {
    const child = next;
    const first = mesh + 4 * ((row + lane) * MESH_ROW + column);
    const half = cells >> 1;
    if (cells > 4) next = boxCells(mesh, column + (lane & 1) * half, row + (lane >> 1) * half, half, child);
    store<u32>(tree + 4 * lane, cells > 4 ? child + NODE : first + CELLS, 4 * NODE_CHILDREN);
    for (let axis = 0; axis < 3; axis++) {
      let low = f32x4.splat(Infinity);
      let high = f32x4.splat(-Infinity);
      if (cells > 4) {
        low = v128.load(child + 32 * axis);
        high = v128.load(child + 32 * axis, 16);
      } else {
        for (let corner = 0; corner < 4; corner++) {
          const values = v128.load(first + 4 * (axis * MESH_PLANE + (corner & 1) + (corner >> 1) * MESH_ROW));
          low = f32x4.pmin(low, values);
          high = f32x4.pmax(high, values);
        }
      }
      low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
      high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
      v128.store32_lane(tree + 32 * axis + 4 * lane, f32x4.pmin(low, v128.shuffle<f32>(low, low, 1, 0, 3, 2)), 0);
      v128.store32_lane(
        tree + 32 * axis + 4 * lane + 16,
        f32x4.pmax(high, v128.shuffle<f32>(high, high, 1, 0, 3, 2)),
        0,
      );
    }
  }
  return next;
}

/** Builds the tree over a tile's mesh. The boxes of its root are the tile's quarters, row by row. */
export function boxTile(mesh: usize, tree: usize): void {
  boxCells(mesh, 0, 0, MESH_CELLS, tree);
}
