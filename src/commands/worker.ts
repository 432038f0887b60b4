import { serving } from '../runtime/pool.ts';
import { TASKS } from './tasks.ts';

export default serving(TASKS);
