// Generates the shipped landing site and draws it.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

const CONFIG = 'examples/landing-site.json';
const PICTURE = 'out/landing-site.png';

const terrane = (...args) => execFileSync(process.execPath, ['dist/terrane.js', ...args], { stdio: 'inherit' });

terrane('generate', CONFIG, '--output-dir', 'out');
terrane('render', CONFIG, '--out', PICTURE, '--sun-elevation', '14', '--log-level', 'warning');
console.log(`\nThe picture of ${CONFIG} is ${resolve(PICTURE)}`);
