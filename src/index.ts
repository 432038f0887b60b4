export * from './browser.ts';
export { type GenerateOptions, type GenerateReport, generate } from './commands/generate.ts';
export { loadTerrain } from './commands/open.ts';
export type { Progress } from './runtime/progress.ts';
