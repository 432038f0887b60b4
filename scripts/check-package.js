// Installs the package into an empty project outside the checkout, and uses it as a newcomer would.
// It checks the tarball or, with --git, the last commit by its git URL.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const folder = mkdtempSync(join(tmpdir(), 'terrane é '));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const COMMAND = join(folder, 'node_modules/terrane/dist/terrane.js');

const node = (args, cwd = folder) =>
  execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const npm = (args, cwd) => node([process.env.npm_execpath, ...args], cwd);
const terrane = (...args) => node([COMMAND, ...args, '--log-level', 'error']);

function install() {
  cpSync('test/package', folder, { recursive: true });
  const source = process.argv.includes('--git')
    ? `git+${pathToFileURL(process.cwd())}`
    : JSON.parse(npm(['pack', '--json', '--pack-destination', folder], '.'))[0].filename;
  npm(['install', '--no-audit', '--no-fund', '--prefer-offline', source]);
}

function checkCommands() {
  npm(['exec', '--no', '--', 'terrane', 'init', 'landing-site']);
  terrane('validate', 'landing-site.json');
  terrane('init', 'world');
  const tutorials = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/jobs.config.ts', 'tutorials'];
  execFileSync(process.execPath, tutorials, { env: { ...process.env, TERRANE_INSTALLED: COMMAND }, stdio: 'inherit' });
}

async function checkStudio(page) {
  const studio = spawn(process.execPath, [COMMAND, 'studio', '--port', '0', '--json'], { cwd: folder });
  try {
    const [report] = await once(studio.stdout, 'data');
    await page.goto(JSON.parse(report).url);
    await page.locator('canvas').first().waitFor();
  } finally {
    studio.kill();
    await once(studio, 'exit');
  }
}

async function checkLibrary(page) {
  node(['node_modules/typescript/bin/tsc']);
  const heightM = Number(node(['built/in-node.js']));
  assert(Math.abs(heightM) > 0);
  const vite = await import(pathToFileURL(join(folder, 'node_modules/vite/dist/node/index.js')));
  const options = { root: folder, logLevel: 'error' };
  await vite.build(options);
  const development = await (await vite.createServer(options)).listen();
  for (const server of [development, await vite.preview(options)]) {
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(Number(await page.locator('output').textContent()), heightM);
    await server.close();
  }
}

install();
checkCommands();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => console.error(error));
  await checkStudio(page);
  await checkLibrary(page);
} finally {
  await browser.close();
}
console.log('The package installs, and its tutorials, studio and library work.');
