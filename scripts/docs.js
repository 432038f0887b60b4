// Writes the reference pages from the schemas. With --check, fails if one is out of date instead.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const TITLES = {
  config: 'Config reference',
  planet: 'Planet.json reference',
  legend: 'Legend reference',
  overlay: 'Overlay legend reference',
  palette: 'Palette reference',
};

for (const [kind, title] of Object.entries(TITLES)) {
  const path = `docs/reference/${kind}.md`;
  const body = execFileSync(process.execPath, ['dist/terrane.js', 'schema', '--of', kind, '--format', 'markdown']);
  const page = `# ${title}\n\nMade from the schema by \`npm run docs\`.\n\n${body}`;
  if (!process.argv.includes('--check')) {
    mkdirSync('docs/reference', { recursive: true });
    writeFileSync(path, page);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== page) {
    console.error(`${path} is out of date; run "npm run docs".`);
    process.exitCode = 1;
  }
}
