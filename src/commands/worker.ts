import { serving } from '../runtime/pool.ts';
import { TASKS_AND_SEEDS } from './seeds/tasks.ts';

export default serving(TASKS_AND_SEEDS);
