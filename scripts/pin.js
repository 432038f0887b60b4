// Pins the built engine's heights for the named subjects, such as "examples/lunar-pole" or "layers/dunes".
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

// As deep as its source, so that relative paths hold.
const outfile = '.cache/pin/subjects.js';
await build({
  entryPoints: ['test/pinned/subjects.ts'],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  // Node cannot load proj4's separate projections unbundled.
  alias: { proj4: './node_modules/proj4' },
  external: ['../../dist/index.js'],
});
const { SUBJECTS } = await import(`../${outfile}`);

const names = process.argv.slice(2);
if (names.length === 0 || names.some((name) => !(name in SUBJECTS))) {
  console.error(`Name some of: ${Object.keys(SUBJECTS).join(' ')}`);
  process.exit(2);
}
for (const name of names) {
  const lines = Object.entries(await SUBJECTS[name]()).map(
    ([label, heights]) => `  ${JSON.stringify(label)}: [${heights.map((height) => Number(height.toFixed(4)))}]`,
  );
  writeFileSync(`test/pinned/${name}.json`, `{\n${lines.join(',\n')}\n}\n`);
}
