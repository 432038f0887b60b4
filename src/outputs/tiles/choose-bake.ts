import type { Baked } from '../../commands/painted/bake.ts';
import { bakesIn, readBake } from '../../commands/painted/bakes.ts';
import type { LoadedWorld } from '../../commands/painted/load.ts';
import { pictureHash } from '../../commands/painted/picture-hash.ts';
import { InputError } from '../../core/input/errors.ts';
import type { Picture } from '../../painting/picture/picture.ts';
import { resolveManifest } from '../../painting/settings/manifest.ts';

/** A draft, or a bake of some regions, is used only by name. */
function newestWhole(parent: string): string | undefined {
  const folders = bakesIn(parent);
  const whole = folders.find((folder) => {
    const { draft, partial } = readBake(folder).meta;
    return !draft && !partial;
  });
  if (whole || folders.length === 0) return whole;
  const reason = `holds only drafts and bakes of some regions; run "terrane bake", or pass --bake ${folders[0]}`;
  throw new InputError(reason, { file: parent });
}

/** The bake that was named, or else the newest whole one, so long as it is of this world. */
export function chooseBake(
  world: LoadedWorld,
  painting: Picture,
  named: string | undefined,
  onWarning: (message: string) => void,
): Baked {
  const folder = named ?? newestWhole(world.folder);
  if (!folder) {
    throw new InputError('holds no finished Bake_NNN; run "terrane bake" first, or name one with --bake', {
      file: world.folder,
    });
  }
  const baked = readBake(folder);
  const { meta } = baked;
  const manifest = resolveManifest(world.settings.manifest, painting.width);
  const mismatch = (reason: string) => new InputError(reason, { file: folder });
  if (meta.seed !== manifest.seed) {
    throw mismatch(`was baked with seed ${meta.seed}, not ${manifest.seed}; pass --seed ${meta.seed}, or bake again`);
  }
  if (meta.painting.sha256 !== pictureHash(painting)) {
    throw mismatch(`was baked from another painting than ${painting.name}; bake again, or name another with --bake`);
  }
  const [bakedKm, km] = [meta.manifest, manifest].map(({ planet }) => planet.circumference_km);
  if (bakedKm !== km) throw mismatch(`was baked with a circumference_km of ${bakedKm}, not ${km}; bake again`);

  if (meta.draft) onWarning(`${folder} is a draft, so its tiles lack the smaller valleys`);
  if (meta.partial) onWarning(`${folder} holds only some regions; all other land lies flat at 0 m`);
  const [before, now] = [meta, { manifest, legend: world.settings.legend }].map(geologyOf);
  const changed = Object.keys(now).filter((key) => JSON.stringify(before[key]) !== JSON.stringify(now[key]));
  if (changed.length > 0) {
    onWarning(`${folder} was baked with other values of ${changed.join(', ')}, and its tiles keep those`);
  }
  return baked;
}

/** The settings that only a new bake would take up. */
function geologyOf({ manifest, legend }: Pick<Baked['meta'], 'manifest' | 'legend'>): Record<string, unknown> {
  const { template, legend: _, overlay, overlay_legend, palette, elevation_range_m, ...planet } = manifest.planet;
  const { detail, ...pipeline } = manifest.pipeline;
  const classes = legend.classes.map(({ detail, snow, name, ...geology }) => geology);
  return { ...planet, ...pipeline, "the legend's classes": classes };
}
