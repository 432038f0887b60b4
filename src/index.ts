export * from './browser.ts';
export { type BakeOptions, type BakeReport, bake } from './commands/bake.ts';
export { type ExportOptions, type ExportReport, exportTerrain } from './commands/export.ts';
export { type GenerateOptions, type GenerateReport, generate } from './commands/generate.ts';
export { type LoadOptions, loadTerrain } from './commands/open.ts';
export { type RenderOptions, type RenderReport, render } from './commands/render.ts';
export { generateSeeds, type SeedsReport } from './commands/seeds/work.ts';
export type { Progress } from './runtime/progress.ts';
