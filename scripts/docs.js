// Writes the reference pages from the schemas and the commands. With --check, fails if one is out of date instead.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const TITLES = {
  config: 'Config reference',
  planet: 'Planet.json reference',
  legend: 'Legend reference',
  overlay: 'Overlay legend reference',
  palette: 'Palette reference',
};

const terrane = (...args) => execFileSync(process.execPath, ['dist/terrane.js', ...args], { encoding: 'utf8' });

function publish(name, page) {
  const path = `docs/reference/${name}.md`;
  if (!process.argv.includes('--check')) {
    mkdirSync('docs/reference', { recursive: true });
    writeFileSync(path, page);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== page) {
    console.error(`${path} is out of date; run "npm run docs".`);
    process.exitCode = 1;
  }
}

for (const [kind, title] of Object.entries(TITLES)) {
  const body = terrane('schema', '--of', kind, '--format', 'markdown');
  publish(kind, `# ${title}\n\nMade from the schema by \`npm run docs\`.\n\n${body}`);
}

const commands = terrane('--help').match(/(?<=^ {2})\w+(?= \[options\])/gm);
const sections = commands
  .flatMap((name) => (name === 'init' ? [name, 'init site'] : name))
  .map((name) => `\n## ${name}\n\n\`\`\`text\n${terrane(...name.split(' '), '--help')}\`\`\`\n`);
publish('commands', `# Command reference\n\nMade from each command's help by \`npm run docs\`.\n${sections.join('')}`);
