// Builds the studio's page into dist/studio, with all that it needs inside, so that it asks the internet for nothing.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const PAGE = 'src/studio/page';
const OUT = 'dist/studio';

/** The licence of each package that has code in the bundle. */
function notices(inputs) {
  const packages = new Set(inputs.flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  return [...packages].sort().flatMap((name) => {
    const folder = join('node_modules', name);
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`== ${name}`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))];
  });
}

export async function buildStudio() {
  const workers = readdirSync(PAGE, { recursive: true }).filter((file) => file.endsWith('.worker.ts'));
  const { metafile } = await build({
    entryPoints: [
      { in: join(PAGE, 'main.tsx'), out: 'studio' },
      ...workers.map((file) => ({ in: join(PAGE, file), out: basename(file, '.ts') })),
    ],
    outdir: OUT,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    // The glTF and LERC readers name these, and load them only under Node.
    external: ['node:fs', 'node:path', 'module'],
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync(join(OUT, 'licences.txt'), notices(Object.keys(metafile.inputs)).join('\n\n'));
  for (const file of ['index.html', 'icon.svg']) copyFileSync(join(PAGE, file), join(OUT, file));
  copyFileSync('docs/images/painted-world.jpg', join(OUT, 'painted-world.jpg'));
  for (const example of readdirSync('examples')) {
    const picture = `${basename(example, '.json')}.webp`;
    if (existsSync(join('docs/images', picture))) copyFileSync(join('docs/images', picture), join(OUT, picture));
  }
}
