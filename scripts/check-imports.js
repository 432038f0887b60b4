// Fails if a source file imports from a room above its own, or if the engine imports Node.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const ROOMS_TOP_DOWN = [
  'cli',
  'studio',
  'commands',
  'runtime',
  'outputs',
  'scene',
  'painting',
  'surface',
  'layers',
  'processes',
  'terrain',
  'formats',
  'core',
];
const ROOMS_WITH_NODE = ['cli', 'studio', 'commands', 'runtime', 'outputs'];

const roomOf = (path) => (path.includes(sep) ? path.split(sep)[0] : undefined);

function faultsOf(file) {
  const room = roomOf(file);
  if (room === undefined) return [];
  if (!ROOMS_TOP_DOWN.includes(room)) return [`${file}: ${room}/ is not a listed room`];
  const specifiers = readFileSync(join('src', file), 'utf8').matchAll(/(?:from|import)\s*\(?\s*'([^']+)'/g);
  return [...specifiers].flatMap(([, specifier]) => {
    if (specifier.startsWith('node:') && !ROOMS_WITH_NODE.includes(room)) {
      return [`${file}: imports ${specifier}, but ${room}/ must also run in a browser`];
    }
    if (!specifier.startsWith('.')) return [];
    const target = roomOf(join(dirname(file), specifier));
    return ROOMS_TOP_DOWN.indexOf(target) < ROOMS_TOP_DOWN.indexOf(room)
      ? [`${file}: imports ${specifier}, above it`]
      : [];
  });
}

const faults = readdirSync('src', { recursive: true })
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith('.test.ts'))
  .flatMap(faultsOf);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
