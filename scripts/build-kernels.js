// Compiles src/core/kernels/assembly into one WebAssembly module, embedded with its types in a generated source file.
// Embedded, it loads synchronously and in the same way in Node, in a worker and under any bundler.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const FOLDER = 'src/core/kernels/assembly';
const GENERATED = 'src/core/kernels/binary.generated.ts';
// Warning 112 is about vectors passed to JavaScript, but is also raised for those passed between kernel files.
const FLAGS = [
  ...['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort='],
  ...[
    '--disableWarning',
    '112',
    '--importMemory',
    '--noExportMemory',
    '--bindings',
    'raw',
    '--outFile',
    'kernels.wasm',
  ],
];

const sourcesIn = (options) =>
  readdirSync(FOLDER, options)
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `${FOLDER}/${name}`)
    .sort();

export async function buildKernels() {
  const digest = createHash('sha256').update(FLAGS.join());
  for (const path of sourcesIn({ recursive: true })) digest.update(readFileSync(path));
  const stamp = `// Generated from ${FOLDER}, digest ${digest.digest('hex')}.`;
  if (existsSync(GENERATED) && readFileSync(GENERATED, 'utf8').startsWith(stamp)) return;

  const { main } = await import('assemblyscript/asc');
  const written = new Map();
  const { error } = await main([...sourcesIn(), ...FLAGS], {
    stderr: process.stderr,
    writeFile: (name, contents) => void written.set(name, contents),
  });
  if (error) throw error;

  const signatures = [...written.get('kernels.d.ts').matchAll(/export function (.*;)/g)].map(
    (match) => `  ${match[1]}`,
  );
  const base64 = Buffer.from(written.get('kernels.wasm')).toString('base64');
  const lines = [stamp, 'export interface Kernels {', ...signatures, '}', `export const BINARY: string = '${base64}';`];
  writeFileSync(GENERATED, `${lines.join('\n')}\n`);
}
