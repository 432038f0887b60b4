// Opens exports in the programs that they are for, installing each first. Takes their names, or "all".
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const run = (program, args, env = {}) =>
  execFileSync(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
const homeOf = (name) => join(tmpdir(), `terrane-${name}`);

const debian =
  (...packages) =>
  () => {
    if (spawnSync('dpkg', ['-s', ...packages]).status === 0) return;
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], {
      DEBIAN_FRONTEND: 'noninteractive',
    });
  };

const conda =
  (...packages) =>
  (name) => {
    if (!existsSync(join(homeOf(name), 'bin/python')))
      run('micromamba', ['create', '-q', '-y', '-p', homeOf(name), '-c', 'conda-forge', ...packages]);
  };

function viewers() {
  debian('chromium')();
  if (existsSync(join(homeOf('viewers'), 'node_modules'))) return;
  const quietly = ['--no-audit', '--no-fund', '--ignore-scripts', '--loglevel=error'];
  run('npm', ['install', ...quietly, '--prefix', homeOf('viewers'), 'cesium@1.148.1', 'maplibre-gl@6.23.1']);
}

const INSTALLERS = {
  blender: debian('blender', 'python3-numpy'),
  maplibre: viewers,
  cesium: viewers,
  gazebo: conda('gz-sim9', 'gz-math8-python'),
  openusd: conda('openusd'),
  mujoco: conda('mujoco-python'),
};

const asked = process.argv.slice(2);
const names = asked.length === 0 || asked.includes('all') ? Object.keys(INSTALLERS) : asked;
const unknown = names.find((name) => !(name in INSTALLERS));
if (unknown) throw new Error(`No consumer is called "${unknown}"; there are ${Object.keys(INSTALLERS).join(', ')}`);
for (const name of names) INSTALLERS[name](name);
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/consumers/vitest.config.ts'];
process.exitCode =
  spawnSync(process.execPath, [...vitest, '-t', `^(${names.join('|')}):`], { stdio: 'inherit' }).status ?? 1;
