/** Positions in metres, an array for each axis. On a plane there is no `z`. */
export interface Points {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z?: Float64Array;
}

/** The samples of a grid that is not rotated: the x of each column and the y of each row. */
export interface Axes {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}
