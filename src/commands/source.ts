/** Whatever a user names, as a config. A bake or a manifest becomes a config with that bake as its base. */
import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { JsonDocument } from '../core/input/document.ts';
import { InputError } from '../core/input/errors.ts';
import { withSlashes } from '../core/input/files.ts';
import { type Overrides, withOverrides } from '../core/input/overrides.ts';
import { diskFile, onFile, pathFrom } from '../runtime/disk.ts';
import type { LoadedWorld } from './painted/load.ts';

export interface SourceOptions {
  /** For a config given as an object, the folder that its paths are relative to. The default is the working one. */
  folder?: string;
  /** For a manifest: the bake's folder, if not the newest whole one beside it. */
  bake?: string;
  /** A config's master seed. For a manifest it is the bake's seed, if that was not the manifest's. */
  seed?: number;
  /** Values in place of the config's own, by path, such as `{ 'layers[1].min_diameter': 2 }`. */
  set?: Overrides;
  /** For a bake: the manifest with its detail settings, if not the Planet.json beside it. */
  planet?: string | null;
  /** For either: false gives the bake without the detail and layers of its manifest. */
  detail?: boolean;
  onWarning?: (message: string) => void;
}

export interface Source {
  readonly document: JsonDocument;
  /** Where its paths start. */
  readonly folder: string;
  readonly world?: LoadedWorld;
  readonly bakeFolder?: string;
}

export const isManifest = ({ value }: JsonDocument): boolean =>
  'planet' in Object(value) && !('schema_version' in Object(value));

/** Its paths start beside the manifest, so that it reads the same on any machine. */
export function bakeConfig(bakeFolder: string, planet?: string | null, detail = true): Source {
  const folder = planet ? dirname(planet) : join(bakeFolder, '..');
  const typed = (path: string) => withSlashes(relative(resolve(folder), resolve(path))) || '.';
  const base = { type: 'bake', path: typed(bakeFolder), planet: planet ? typed(planet) : null, detail };
  return { document: JsonDocument.of({ schema_version: 1, base }), folder, bakeFolder };
}

function refuseOptions(what: string, options: Record<string, unknown>): void {
  const [given] = Object.entries(options).find(([, value]) => value !== undefined && value !== null) ?? [];
  const owner = given === 'bake' ? 'a manifest' : given === 'seed' ? 'a config or a manifest' : 'a bake';
  if (given) throw new InputError(`--${given} is for ${owner}, and this is ${what}`);
}

/** The manifest that goes with a bake, if there is one. */
async function worldOf(bakeFolder: string, named: string | null | undefined) {
  const planet = named ?? join(bakeFolder, '..', 'Planet.json');
  return named || existsSync(planet) ? (await import('./painted/load.ts')).loadWorld(planet) : undefined;
}

async function readManifest(path: string, { bake, seed, detail, onWarning = () => {} }: SourceOptions) {
  const [{ loadWorld }, { chooseBake }] = await Promise.all([
    import('./painted/load.ts'),
    import('./painted/bakes.ts'),
  ]);
  const world = loadWorld(path, { seed });
  world.refuseUnread();
  const { painting } = await world.readSheets(onWarning, { blankOverlay: true });
  return { ...bakeConfig(chooseBake(world, painting, bake, onWarning).folder, path, detail), world };
}

export async function readSource(source: string | object, options: SourceOptions): Promise<Source> {
  const { bake, seed, planet, detail, set = {} } = options;
  const overridden = (painted: Source) => ({ ...painted, document: withOverrides(painted.document, set) });
  if (typeof source === 'string' && onFile(source, () => statSync(source)).isDirectory()) {
    refuseOptions('a bake', { bake, seed });
    (await import('./painted/bakes.ts')).readBake(source);
    return overridden({ ...bakeConfig(source, planet, detail), world: await worldOf(source, planet) });
  }
  const isFile = typeof source === 'string';
  const typed = isFile ? JsonDocument.read(diskFile(source)) : JsonDocument.of(source);
  if (isFile && isManifest(typed)) {
    refuseOptions('a manifest', { planet });
    return overridden(await readManifest(source, options));
  }
  refuseOptions('a config', { bake, planet, 'no-detail': detail === false || undefined });
  const document = withOverrides(typed, { ...set, ...(seed === undefined ? {} : { seed }) });
  const folder = isFile ? dirname(source) : (options.folder ?? '.');
  const { type, path, planet: named } = Object(Object(document.value).base);
  // Any other shape is refused when the config is checked.
  if (type !== 'bake' || typeof path !== 'string') return { document, folder };
  const bakeFolder = pathFrom(folder, path);
  const manifest = typeof named === 'string' ? pathFrom(folder, named) : undefined;
  return { document, folder, bakeFolder, world: await worldOf(bakeFolder, manifest) };
}
