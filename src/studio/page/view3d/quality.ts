import { WebGLRenderer } from 'three';

export interface Quality {
  /** The most along a tile's side. */
  readonly meshCells: number;
  readonly shadowSide: number;
  readonly anisotropy: number;
  readonly pixelRatio: number;
  /** While the view is being moved. */
  readonly movingPixelRatio: number;
  /** The most CSS pixels that a cell may fill. */
  readonly cellPixels: number;
  /** The least time between frames that only show more tiles. */
  readonly streamingMs: number;
}

const pixelRatio = Math.min(2, devicePixelRatio);
const HARDWARE: Quality = {
  meshCells: 64,
  shadowSide: 4096,
  anisotropy: 8,
  pixelRatio,
  movingPixelRatio: pixelRatio,
  cellPixels: 1.6,
  streamingMs: 60,
};
/** Frames then take their time from the threads that make the tiles. */
const SOFTWARE: Quality = {
  meshCells: 32,
  shadowSide: 1024,
  anisotropy: 1,
  pixelRatio: 1,
  movingPixelRatio: 0.5,
  cellPixels: 2.2,
  streamingMs: 2500,
};

/** A browser may deny a "performance caveat" though it draws on the CPU, so the renderer's name is asked too. */
function hasHardware(): boolean {
  const probe = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  const names = probe?.getExtension('WEBGL_debug_renderer_info');
  const name = names ? probe?.getParameter(names.UNMASKED_RENDERER_WEBGL) : '';
  probe?.getExtension('WEBGL_lose_context')?.loseContext();
  return !!probe && !/swiftshader|llvmpipe/i.test(name);
}

/** Throws if there is no WebGL 2 at all. */
export function startRenderer(canvas: HTMLCanvasElement): { renderer: WebGLRenderer; quality: Quality } {
  const isFast = hasHardware();
  const context = canvas.getContext('webgl2', { alpha: false, antialias: isFast });
  if (!context) throw new Error('The 3D view needs WebGL 2, which this browser does not offer.');
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.autoClear = false;
  return { renderer, quality: isFast ? HARDWARE : SOFTWARE };
}
