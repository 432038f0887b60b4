export * from './browser.ts';
export { type GenerateOptions, type GenerateReport, generate } from './run/generate.ts';
export { loadTerrain } from './run/open.ts';
export type { Progress } from './run/progress.ts';
