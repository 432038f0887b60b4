// Compiles every `*.kernel.ts` under src/ into one WebAssembly module, embedded with its typed calls in a generated
// source file. Embedded, it loads synchronously and in the same way in Node, in a worker and under any bundler.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';

const GENERATED = 'src/core/kernels/binary.generated.ts';
const SHADERS = 'src/core/kernels/device/formulas.generated.ts';
/** A kernel with more parameters than this is called with one struct, whose fields have the parameters' names. */
const MOST_POSITIONAL = 3;
// Warning 112 is about vectors passed to JavaScript, but is also raised for those passed between kernel files.
const FLAGS = `-O3 --noAssert --enable simd --runtime stub --use abort= --disableWarning 112 --importMemory
  --noExportMemory --debug --bindings raw --outFile kernels.wasm`.split(/\s+/);

/** The digest of these scripts, the entries and all that they import. */
function digestOf(entries) {
  const digest = createHash('sha256');
  for (const script of ['build-kernels', 'formulas']) digest.update(readFileSync(`scripts/${script}.js`));
  const paths = new Set(entries);
  for (const path of paths) {
    const source = readFileSync(path, 'utf8');
    digest.update(source);
    for (const [, name] of source.matchAll(/from '(\..*?)(?:\.ts)?'/g)) paths.add(posix.join(path, '..', `${name}.ts`));
  }
  return digest.digest('hex');
}

/** One kernel's typed call, from its entry in the compiler's declarations. */
function callOf([, comment, name, result]) {
  const parameters = [...comment.matchAll(/@param (\w+) `(.*)`/g)].map(([, key, type]) => ({ key, type }));
  const isStruct = parameters.length > MOST_POSITIONAL;
  const types = parameters.map(({ key, type }) => `${key}: ${{ usize: 'Address', bool: 'boolean' }[type] ?? 'number'}`);
  const values = parameters.map(({ key, type }) => {
    const value = isStruct ? `struct.${key}` : key;
    return type === 'usize' ? `typeof ${value} === 'number' ? ${value} : ${value}.byteOffset` : value;
  });
  const raw = `wasm.${name}(${values.join(', ')})`;
  const call = { void: `void ${raw}`, boolean: `${raw} !== 0` }[result] ?? raw;
  return `  ${name}: (${isStruct ? `struct: { ${types.join('; ')} }` : types.join(', ')}): ${result} => ${call},`;
}

const sourcesEnding = (ending) =>
  readdirSync('src', { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `src/${name.replaceAll('\\', '/')}`)
    .sort();

export async function buildKernels() {
  const [entries, formulas] = ['.kernel.ts', '.formula.ts'].map(sourcesEnding);
  const stamp = `// Generated from the kernels and formulas, digest ${digestOf([...entries, ...formulas])}.`;
  if ([GENERATED, SHADERS].every((path) => existsSync(path) && readFileSync(path, 'utf8').startsWith(stamp))) return;

  const { simdOf, wgslOf } = await import('./formulas.js');
  const shaders = formulas.map((path) => {
    const name = posix.basename(path, '.formula.ts').toUpperCase();
    return `export const ${name}_FORMULAS = \`${wgslOf(readFileSync(path, 'utf8'), path)}\`;`;
  });
  writeFileSync(SHADERS, `${[stamp, ...shaders].join('\n')}\n`);

  const { main } = await import('assemblyscript/asc');
  const written = new Map();
  const { error } = await main([...entries, ...FLAGS], {
    stderr: process.stderr,
    readFile(name, folder) {
      const path = resolve(folder, name);
      const source = existsSync(path) ? readFileSync(path, 'utf8') : null;
      return source && name.endsWith('.formula.ts') ? simdOf(source, name) : source;
    },
    writeFile: (name, contents) => void written.set(name, contents),
  });
  if (error) throw error;

  const declarations = [
    ...written.get('kernels.d.ts').matchAll(/\/\*\*(.*?)\*\/\s*export function (\w+)\(.*?\): (\w+);/gs),
  ];
  const lines = [
    stamp,
    '/** A place in kernel memory: an array that lies there, or its offset in bytes. */',
    'export type Address = number | ArrayBufferView;',
    'export type Exports = Record<string, (...values: (number | boolean)[]) => number>;',
    'export const bindKernels = (wasm: Exports) => ({',
    ...declarations.map(callOf),
    '});',
    'export type Kernels = ReturnType<typeof bindKernels>;',
    `export const BINARY: string = '${Buffer.from(written.get('kernels.wasm')).toString('base64')}';`,
  ];
  writeFileSync(GENERATED, `${lines.join('\n')}\n`);
}
