/** The pictures that every target gets beside its own files, on the samples of its heights. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { MapName } from '../../surface/maps.ts';
import { planesOf } from './blocks.ts';
import type { Image } from './images.ts';
import { wholeOf } from './sheet.ts';
import type { Writer } from './writer.ts';

const CHANNELS: Partial<Record<MapName, number>> = { colour: 3, normal: 3, occlusion: 1, flow: 1, sediment: 1 };

/** Returns what the manifest says of them. Each set of tiles has a folder, since Unreal gathers all the images in one. */
export async function writeMaps(
  writer: Writer,
  wanted: readonly MapName[],
  cut?: readonly (Tile & { x: number; y: number })[],
) {
  const tiles = cut ?? [{ ...wholeOf(writer.sheet), x: 0, y: 0 }];
  const setOf = (folder: string, name: string, channels: Image['channels']) => ({
    name,
    images: tiles.map(({ x, y, ...tile }): Image => {
      const stem = tiles.length > 1 ? `${name}/${name}_x${x}_y${y}` : name;
      return { kind: 'map', name: `${folder}/${stem}.png`, tile, channels };
    }),
  });
  const maps = wanted.flatMap((name) => (CHANNELS[name] ? setOf('maps', name, planesOf(name, CHANNELS[name])) : []));
  const named = wanted.includes('classes') ? writer.source.classes : [];
  const classes = named.map((name, index) => setOf('classes', name, planesOf('classes', 1, index)));
  await writer.images([...maps, ...classes].flatMap(({ images }) => images));
  const listed = (sets: typeof maps) =>
    sets.map(({ name, images }) => ({ name, files: images.map((image) => image.name) }));
  return { maps: listed(maps), classes: listed(classes) };
}
