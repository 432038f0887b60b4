import { defineConfig } from 'vitest/config';
import usual, { WHOLE_JOBS } from '../vitest.config.ts';

export default defineConfig({ test: { ...usual.test, include: WHOLE_JOBS, exclude: [], testTimeout: 300_000 } });
