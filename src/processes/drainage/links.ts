// What joins a cell of a FlowGrid to its receiver. The flow kernels use the same numbers.
export const SEA = 0;
export const STRAIGHT = 1;
export const DIAGONAL = 2;
/** Land with no receiver yet. */
export const PIT = 3;

/** The least drop to a receiver that float32 heights are sure to keep. */
export const leastDropM = (belowM: number): number => belowM * 2.4e-7 + 1e-6;
