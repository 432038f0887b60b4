// Where a bake's time goes: node bench/bake-phases.js [Planet.json] [threads]. Build first.
// Each stretch of the run is put down to the tasks that were out. With one task or none, one thread works alone.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Piscina } from 'piscina';
import { bake } from '../dist/index.js';

const [planet = 'bench/worlds/atlas/Planet.json', threads = 0] = process.argv.slice(2);
const out = [];
const phases = [];
let [lastWallS, lastCpuS, ended] = [0, 0, 'start'];

function account() {
  const { user, system } = process.cpuUsage();
  const [wallS, cpuS] = [performance.now() / 1000, (user + system) / 1e6];
  const name = out[0] ?? `  after ${ended}`;
  const phase = phases.slice(-4).find((each) => each.name === name) ?? { name, wallS: 0, cpuS: 0, aloneS: 0, mb: 0 };
  if (!phases.includes(phase)) phases.push(phase);
  phase.wallS += wallS - lastWallS;
  phase.cpuS += cpuS - lastCpuS;
  if (out.length < 2) phase.aloneS += cpuS - lastCpuS;
  phase.mb = Math.max(phase.mb, process.memoryUsage.rss() / 1e6);
  [lastWallS, lastCpuS] = [wallS, cpuS];
}

const { run } = Piscina.prototype;
Piscina.prototype.run = function (task, options) {
  const name = task.name === 'bakeParts' ? task.input.name : task.name;
  account();
  out.push(name);
  return run.call(this, task, options).finally(() => {
    account();
    [ended] = out.splice(out.indexOf(name), 1);
  });
};

const folder = mkdtempSync(join(tmpdir(), 'terrane-'));
await bake(planet, { threads: Number(threads), out: folder });
account();
rmSync(folder, { recursive: true });

const total = (key) => phases.reduce((sum, phase) => sum + phase[key], 0);
const line = (name, ...figures) => console.log(name.padEnd(28) + figures.map((each) => each.padStart(8)).join(''));
line('', 'wall s', 'CPU s', 'alone s', 'MB');
for (const { name, wallS, cpuS, aloneS, mb } of phases) {
  if (cpuS >= 0.015) line(name, wallS.toFixed(2), cpuS.toFixed(2), aloneS.toFixed(2), mb.toFixed(0));
}
const peakMb = process.resourceUsage().maxRSS * 1.024e-3;
line('all', ...['wallS', 'cpuS', 'aloneS'].map((key) => total(key).toFixed(2)), peakMb.toFixed(0));
console.log(`${((100 * total('aloneS')) / total('cpuS')).toFixed(1)}% of the CPU time is on one thread`);
