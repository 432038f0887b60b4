/**
 * Everything a worker can be asked to do: a line each, loaded when first needed. Inputs and results must survive
 * structured cloning; share large arrays through a SharedArrayBuffer.
 */
const TASKS = {
  outputPart: async () => (await import('./output-part.ts')).outputPart,
  viewOutline: async () => (await import('./view/tasks.ts')).viewOutline,
  viewTiles: async () => (await import('./view/tasks.ts')).viewTiles,
  checkDraft: async () => (await import('./view/draft.ts')).checkDraft,
  gpuParts: async () => (await import('./gpu/parts.ts')).gpuParts,
  statsPart: async () => (await import('./stats.ts')).statsPart,
  projectRows: async () => (await import('../painting/shape/projection.ts')).projectRows,
  solveRegions: async () => (await import('../painting/bake/solve-region.ts')).solveRegions,
  coastPass: async () => (await import('../painting/bake/coast-pass.ts')).coastPass,
  heightExtent: async () => (await import('../painting/bake/heights.ts')).heightExtent,
  heightTiles: async () => (await import('../painting/bake/heights.ts')).heightTiles,
  classTiles: async () => (await import('../painting/bake/heights.ts')).classTiles,
  heightScanlines: async () => (await import('../painting/bake/heights.ts')).heightScanlines,
  surveyRows: async () => (await import('../painting/maps/survey.ts')).surveyRows,
  paintedMaps: async () => (await import('../painting/maps/plan-maps.ts')).paintedMaps,
  fabricRows: async () => (await import('../painting/geology/fabric-rows.ts')).fabricRows,
  overlayText: async () => (await import('../painting/overlay/record.ts')).overlayText,
  landHeights: async () => (await import('./painted/bake-relief.ts')).landHeights,
  reliefRows: async () => (await import('../painting/overlay/generate/relief.ts')).reliefRows,
  draftMarks: async () => (await import('../painting/overlay/generate/draft.ts')).draftMarks,
  unlitMaps: async () => (await import('../painting/maps/bake-maps.ts')).unlitMaps,
  litMaps: async () => (await import('../painting/maps/bake-maps.ts')).litMaps,
  groundMaps: async () => (await import('../painting/maps/bake-maps.ts')).groundMaps,
  detailTile: async () => (await import('../outputs/tiles/tile.ts')).detailTile,
  livePlan: async () => (await import('./painted/live.ts')).livePlan,
  liveReport: async () => (await import('./painted/live.ts')).liveReport,
  livePreview: async () => (await import('./painted/live.ts')).livePreview,
  exportBlock: async () => (await import('../outputs/export/spool.ts')).exportBlock,
  exportImage: async () => (await import('../outputs/export/images.ts')).exportImage,
  exportBoulders: async () => (await import('../outputs/export/boulders.ts')).exportBoulders,
  exportGltfChunk: async () => (await import('../outputs/export/chunks.ts')).exportGltfChunk,
  exportUsdChunk: async () => (await import('../outputs/export/chunks.ts')).exportUsdChunk,
  climateMaps: async () => (await import('../painting/maps/climate-maps.ts')).climateMaps,
  basinMap: async () => (await import('../painting/maps/basin-map.ts')).basinMap,
  mapTile: async () => (await import('./render-parts.ts')).mapTile,
  mapHorizon: async () => (await import('./render-parts.ts')).mapHorizon,
  globeRadii: async () => (await import('./render-parts.ts')).globeRadii,
  globeSweep: async () => (await import('./render-parts.ts')).globeSweep,
  globeTile: async () => (await import('./render-parts.ts')).globeTile,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

const loaded: Partial<Record<TaskName, Promise<unknown>>> = {};

export async function runTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
  loaded[name] ??= TASKS[name]();
  const task = (await loaded[name]) as (input: TaskInput<Name>) => TaskResult<Name>;
  return task(input);
}
