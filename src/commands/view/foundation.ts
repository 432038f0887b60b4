/** Keeps a config's body and base from one edit to the next, since reading them may take far longer than its layers. */
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { byteLengthOf, Cache } from '../../core/cache.ts';
import { DiskFiles, namesIn } from '../../runtime/disk.ts';
import { type Foundation, openFoundation } from '../../scene/foundation.ts';
import type { Config } from '../../scene/schema.ts';
import type { Base } from '../../terrain/base.ts';
import { Inputs } from '../../terrain/inputs.ts';

let last:
  | { settings: string; files: DiskFiles; stamps: string; warnings: string[]; foundation: Foundation }
  | undefined;

const stampsOf = ({ opened, listed }: DiskFiles): string =>
  [
    ...Array.from(opened, (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs),
    ...Array.from(listed.keys(), namesIn),
  ].join();

/** One coarse tile touches nearly every block of a DEM, and the next edit asks for the very same tile. */
function remembering(base: Base): Base {
  const known = new Cache<string, Float64Array>(byteLengthOf);
  return {
    ...base,
    sample(samples, heights) {
      const { x, y } = samples.axes ? { x: samples.axes.xs, y: samples.axes.ys } : samples.coordinates;
      const key = createHash('sha1').update(`${x.length} ${samples.count}`).update(x).update(y).digest('base64');
      const before = known.get(key);
      if (before) heights.set(before);
      else {
        base.sample(samples, heights);
        known.set(key, heights.slice());
      }
    },
  };
}

export async function keptFoundation({ folder, named }: DiskFiles, config: Config, warn: (message: string) => void) {
  const settings = JSON.stringify([folder, config.body, config.site, config.base]);
  if (last?.settings !== settings || last.stamps !== stampsOf(last.files)) {
    const files = new DiskFiles(folder);
    const warnings: string[] = [];
    const { base, ...place } = await openFoundation(config, new Inputs(files), (message) => warnings.push(message));
    last = {
      settings,
      files,
      stamps: stampsOf(files),
      warnings,
      foundation: { ...place, base: base && remembering(base), isViewed: true },
    };
  }
  for (const [typed, file] of last.files.named) named.set(typed, file);
  for (const message of last.warnings) warn(message);
  return last.foundation;
}
