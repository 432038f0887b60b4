/** Apart from open.ts, which needs a disk. */
import { JsonDocument } from '../core/input/document.ts';
import { memoryFiles } from '../core/input/files.ts';
import { Project } from '../outputs/project.ts';
import type { Config } from '../scene/config.generated.ts';
import { Terrain, type TerrainOptions } from '../scene/terrain.ts';

export interface CreateOptions extends TerrainOptions {
  /** The contents of the files that the config names, by the paths it gives. */
  files?: Record<string, Uint8Array>;
  onWarning?: (message: string) => void;
}

/** Builds the terrain of a config, given as an object or as JSON text. It reads nothing from disk. */
export async function createTerrain(
  config: Config | object | string,
  { files = {}, onWarning, bare }: CreateOptions = {},
): Promise<Terrain> {
  return Terrain.of(await Project.open(JsonDocument.of(config), memoryFiles(files), onWarning), { bare });
}
