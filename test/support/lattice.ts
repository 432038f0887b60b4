/** Square cells in rows from the north-west, with eight neighbours each. With `wrapsX` the last column neighbours the first. */
export function gridLattice({ width, height, cellM, wrapsX }) {
  return {
    nodeCount: width * height,
    neighbours(node, out) {
      const x = node % width;
      const y = (node - x) / width;
      const west = x > 0 ? x - 1 : wrapsX ? width - 1 : -1;
      const east = x < width - 1 ? x + 1 : wrapsX ? 0 : -1;
      let count = 0;
      for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
        if (west >= 0) out[count++] = row * width + west;
        if (row !== y) out[count++] = row * width + x;
        if (east >= 0) out[count++] = row * width + east;
      }
      return count;
    },
    distanceM: (from, to) =>
      cellM * (from % width === to % width || Math.floor(from / width) === Math.floor(to / width) ? 1 : Math.SQRT2),
  };
}
