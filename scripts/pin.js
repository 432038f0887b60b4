// Pins the built engine's heights for the named subjects, such as "examples/lunar-pole" or "layers/dunes".
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { bundle } from './bundle.js';

const { SUBJECTS } = await import(pathToFileURL(await bundle('test/pinned/subjects.ts', 'pin')));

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
