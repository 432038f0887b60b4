import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generate } from '../dist/index.js';
import { JsonDocument } from '../src/core/input/document.ts';
import { workspace } from './support/workspace.ts';

const SIDE = 96;

/** The middle of each grid, at its own pixel size, and coarse whole-body meshes. */
function reduced({ region, cells_per_face, ...output }) {
  if (region) return { ...output, region: { ...region, width: SIDE, height: SIDE } };
  if (output.type === 'camera') return { ...output, width: SIDE, height: SIDE };
  if (output.type === 'preview') return { ...output, size: 64 };
  return output.type === 'mesh' ? { ...output, cells_per_face: 12 } : output;
}

test.each(readdirSync('examples').filter((name) => name.endsWith('.json')))(
  '%s is commented, and runs',
  async (name) => {
    const { text, value } = new JsonDocument(name, readFileSync(`examples/${name}`, 'utf8'));
    expect(text).toMatch(/^\/\/ /);
    const outputs = value.outputs.map(reduced);
    const { files } = await generate(
      { ...value, outputs },
      { folder: 'examples', outputDir: workspace().folder, threads: 1 },
    );
    expect(files.length).toBeGreaterThan(0);
    expect(Math.max(...files.map(({ bytes }) => bytes))).toBeGreaterThan(5000);
  },
);
