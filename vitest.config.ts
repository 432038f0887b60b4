import { defineConfig } from 'vitest/config';

/** Whole jobs in a browser, the tutorials and the blind test. `npm run test:jobs` runs these, and `npm test` the rest. */
export const WHOLE_JOBS = [
  'test/studio-{baking,editor,jobs,keeping,land,painting}.test.ts',
  'test/{tutorials,blind}.test.ts',
];

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: WHOLE_JOBS,
    setupFiles: ['test/support/setup.ts'],
    // Unless told of another driver, GPU tests run on SwiftShader, through the Vulkan loader that Chromium brings too.
    env: {
      ...(!process.env.VK_ICD_FILENAMES && {
        VK_ICD_FILENAMES: '/usr/lib/chromium/vk_swiftshader_icd.json',
        LD_LIBRARY_PATH: '/usr/lib/chromium',
      }),
      // No test touches the user's own token or unsaved work.
      XDG_STATE_HOME: `${import.meta.dirname}/node_modules/.cache/state`,
    },
    // Reloading the engine for every file would take longer than most tests do.
    isolate: false,
    // The build runs as Node would run it, which is several times faster than transformed.
    server: { deps: { external: [/[\\/]dist[\\/]/] } },
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
