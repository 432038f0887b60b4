/**
 * A noise cell's key is its seed plus its index along each axis times these, so a neighbour's key is one addition
 * away. Plain constants, which the GPU's kernels import too.
 */
export const STEP_X = 0x1dde90c9;
export const STEP_Y = 0x43c42e4d;
export const STEP_Z = 0x668b6e2f;
