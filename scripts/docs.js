// Writes the reference pages from the schemas and the commands. With --check, fails if one is out of date instead.
// It also follows the manual's links.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

const proseOf = (path) => readFileSync(path, 'utf8').replace(/```.*?```/gs, '');
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d_ -]/gu, '')
    .replaceAll(' ', '-');
const pages = readdirSync('docs', { recursive: true }).filter((name) => name.endsWith('.md'));
for (const page of ['README.md', 'CHANGELOG.md', ...pages.map((name) => join('docs', name))]) {
  for (const [link, name, anchor] of proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const path = name ? join(dirname(page), name) : page;
    if (
      existsSync(path) &&
      (!anchor ||
        proseOf(path)
          .match(/(?<=^#+ ).*/gm)
          .map(anchorOf)
          .includes(anchor))
    )
      continue;
    console.error(`${page} has a link that leads nowhere: ${link.slice(1)}`);
    process.exitCode = 1;
  }
}
