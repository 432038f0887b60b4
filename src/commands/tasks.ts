import { type InputOf, type PoolOptions, type ResultOf, TaskPool } from '../runtime/pool.ts';

/**
 * Everything a worker can be asked to do: a line each, loaded when first needed. Inputs and results must survive
 * structured cloning; share large arrays through a SharedArrayBuffer.
 */
export const TASKS = {
  outputPart: async () => (await import('./output-part.ts')).outputPart,
  outputStep: async () => (await import('./output-part.ts')).outputStep,
  viewOutline: async () => (await import('./view/tasks.ts')).viewOutline,
  viewPrepare: async () => (await import('./view/tasks.ts')).viewPrepare,
  viewOverlay: async () => (await import('./view/tasks.ts')).viewOverlay,
  viewSun: async () => (await import('./view/tasks.ts')).viewSun,
  viewTiles: async () => (await import('./view/tasks.ts')).viewTiles,
  checkDraft: async () => (await import('./view/draft.ts')).checkDraft,
  gpuParts: async () => (await import('./gpu/parts.ts')).gpuParts,
  statsPart: async () => (await import('./stats-part.ts')).statsPart,
  bakeParts: async () => (await import('./painted/crew.ts')).bakeParts,
  heightExtent: async () => (await import('../painting/bake/heights.ts')).heightExtent,
  tiffTiles: async () => (await import('../painting/bake/heights.ts')).tiffTiles,
  heightStrips: async () => (await import('../painting/bake/heights.ts')).heightStrips,
  surveyRows: async () => (await import('../painting/maps/survey.ts')).surveyRows,
  paintedMaps: async () => (await import('../painting/maps/plan-maps.ts')).paintedMaps,
  fabricRows: async () => (await import('../painting/geology/fabric-rows.ts')).fabricRows,
  overlayText: async () => (await import('../painting/overlay/record.ts')).overlayText,
  landHeights: async () => (await import('./painted/land-heights.ts')).landHeights,
  reliefRows: async () => (await import('../painting/overlay/generate/relief.ts')).reliefRows,
  draftMarks: async () => (await import('../painting/overlay/generate/draft.ts')).draftMarks,
  mapScales: async () => (await import('../painting/maps/bake-maps.ts')).mapScales,
  drawBand: async () => (await import('../painting/maps/bake-maps.ts')).drawBand,
  packBand: async () => (await import('../painting/maps/bake-maps.ts')).packBand,
  liveLand: async () => (await import('./painted/live.ts')).liveLand,
  liveRead: async () => (await import('./painted/live.ts')).liveRead,
  livePlan: async () => (await import('./painted/live.ts')).livePlan,
  liveReport: async () => (await import('./painted/live.ts')).liveReport,
  livePreview: async () => (await import('./painted/live.ts')).livePreview,
  basinMap: async () => (await import('../painting/maps/basin-map.ts')).basinMap,
  mapTile: async () => (await import('./render-parts.ts')).mapTile,
  mapHorizon: async () => (await import('./render-parts.ts')).mapHorizon,
  globeRadii: async () => (await import('./render-parts.ts')).globeRadii,
  globeSweep: async () => (await import('./render-parts.ts')).globeSweep,
  obliqueRows: async () => (await import('./oblique-part.ts')).obliqueRows,
  globeTile: async () => (await import('./render-parts.ts')).globeTile,
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = InputOf<typeof TASKS, Name>;
export type TaskResult<Name extends TaskName> = ResultOf<typeof TASKS, Name>;

export type Pool = TaskPool<typeof TASKS>;
export const Pool = {
  with: <Result>(options: PoolOptions, work: (pool: Pool) => Promise<Result>) => TaskPool.with(TASKS, options, work),
};
