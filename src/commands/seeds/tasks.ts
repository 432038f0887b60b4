import { TASKS } from '../tasks.ts';

/** A seed is a whole job with tasks of its own, so it stands apart from those. */
export const TASKS_AND_SEEDS = { ...TASKS, makeSeed: async () => (await import('./world.ts')).makeSeed };
