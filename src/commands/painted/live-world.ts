/** A world as it is on screen, and a small copy of it that is quick to solve. */
import { sharedArray } from '../../core/shared-array.ts';
import type { Heightmap } from '../../painting/heightmap.ts';
import { type Picture, pixelWords, type Size } from '../../painting/picture/picture.ts';
import { resolveManifest } from '../../painting/settings/manifest.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';

/** A picture whose `fingerprint` changes whenever its pixels do. */
export type LivePicture = Picture & { readonly fingerprint: string };

export interface LiveWorld {
  readonly settings: WorldSettings;
  readonly painting: LivePicture;
  readonly overlay: LivePicture | null;
  readonly heightmap: (Heightmap & { readonly fingerprint: string }) | null;
}

/** Equal for worlds that differ only in what is laid on a bake afterwards. */
export const erosionKey = ({ settings, painting, overlay, heightmap }: LiveWorld): string =>
  JSON.stringify(
    [settings, painting.width, painting.fingerprint, overlay?.fingerprint, heightmap?.fingerprint],
    (key, value) => (key === 'surface' || key === 'detail' ? undefined : value),
  );

/** `fill` writes the small picture's words. */
function smallCopy(picture: LivePicture, size: Size, fill: (from: Int32Array, to: Int32Array) => void): LivePicture {
  const words = sharedArray(Int32Array, size.width * size.height);
  fill(pixelWords(picture), words);
  return { ...picture, ...size, rgba: new Uint8Array(words.buffer) };
}

/** A copy of the world, painted with at most about so many pixels. */
export function reduced(world: LiveWorld, mostPx: number): LiveWorld {
  const { settings, painting, overlay } = world;
  const scale = Math.min(1, Math.sqrt(mostPx / (painting.width * painting.height)));
  const [width, height] = [painting.width, painting.height].map((side) => Math.max(8, Math.round(side * scale)));
  const [stepX, stepY] = [painting.width / width, painting.height / height];
  const takeMiddles = (from: Int32Array, to: Int32Array) => {
    for (let y = 0; y < height; y++) {
      const row = Math.floor((y + 0.5) * stepY) * painting.width;
      for (let x = 0; x < width; x++) to[y * width + x] = from[row + Math.floor((x + 0.5) * stepX)];
    }
  };
  // A river's course is thinner than a step, and must stay whole.
  const takeAny = (from: Int32Array, to: Int32Array) => {
    for (let y = 0, at = 0; y < painting.height; y++) {
      const row = Math.floor(y / stepY) * width;
      for (let x = 0; x < painting.width; x++, at++) if (from[at] !== 0) to[row + Math.floor(x / stepX)] = from[at];
    }
  };
  const full = resolveManifest(settings.manifest, painting.width).planet;
  const planet = {
    ...settings.manifest.planet,
    coast_jitter_px: full.coast_jitter_px / stepX,
    coast_jitter_wavelength_px: Math.max(1, full.coast_jitter_wavelength_px / stepX),
    border_jitter_px: full.border_jitter_px / stepX,
  };
  return {
    ...world,
    settings: { ...settings, manifest: { ...settings.manifest, planet } },
    painting: smallCopy(painting, { width, height }, takeMiddles),
    overlay: overlay && smallCopy(overlay, { width, height }, takeAny),
  };
}
