import { engine } from './load.ts';

export default await engine.worker();
