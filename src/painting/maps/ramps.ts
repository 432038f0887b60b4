/** The colours along a ramp. Kernels read this number too. */
export const RAMP_STEPS = 1025;
