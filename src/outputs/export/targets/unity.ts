/** Unity's terrains: squares of 2ⁿ + 1 that share their edges, south row first, with y = posY + v / 65536 × sizeY. */

import { stream } from '../../../core/math/hash.ts';
import { fitSheet, powerOfTwoPlusOne } from '../area.ts';
import { planesOf } from '../blocks.ts';
import { type Image, TOP_LEVEL } from '../images.ts';
import SCRIPT from '../scripts/ImportUnity.cs?raw' with { type: 'text' };
import { cut, eastOf, northOf, type Pair } from '../sheet.ts';
import { MOST_PLANTS, sceneSteps, type Target, tileOf, typed, xyz } from './target.ts';

const LARGEST_TILE = 4097;
/** Unity keeps a height as a whole number up to this. */
const TOP_HEIGHT = 32_766;
const SCRIPT_FILE = 'ImportUnity.cs';
const USUAL_TILE = 2049;
const CHANNELS = ['red', 'green', 'blue', 'alpha'];

export const unity: Target = (area, request) => {
  const isSide = (side: number) => side <= LARGEST_TILE && side === powerOfTwoPlusOne(side);
  const asked = tileOf(request, '33, 65, 129, 257, 513, 1025, 2049 or 4097', isSide);
  const { sheet, side } = fitSheet(area, {
    atLeast(needed) {
      const side = asked ?? Math.min(USUAL_TILE, powerOfTwoPlusOne(Math.min(...needed)));
      const [width, height] = needed.map((count) => (side - 1) * Math.ceil((count - 1) / (side - 1)) + 1);
      return { size: [width, height] as Pair, side };
    },
  });
  const { layers } = area.source;
  const splats = Array.from({ length: Math.ceil(layers.length / CHANNELS.length) }, (_, splat) => splat);
  return {
    sheets: [sheet],
    reads: ['weights'],
    tiles: cut(sheet, [side, side], 1),
    models: 'gltf',
    plants: { form: 'listWithObj', most: MOST_PLANTS },
    writingNs: 50 * splats.length,
    async write(writer) {
      const { lowestM, highestM } = writer.heights;
      const stepM = (highestM - lowestM) / TOP_LEVEL;
      const sideM = (side - 1) * sheet.spacingM;
      const size = [sideM, (TOP_LEVEL + 1) * stepM, sideM].map(typed);
      const rows = (sheet.grid.height - 1) / (side - 1);
      const tiles = cut(sheet, [side, side], 1).map((part) => {
        const index = `${part.x}_${rows - 1 - part.y}`;
        return {
          heightmap: `heights/height_${index}.raw`,
          splatmaps: splats.map((splat) => `splats/splat${splat}_${index}.png`),
          position: [eastOf(sheet, part.column), lowestM, northOf(sheet, part.row + side - 1)].map(typed),
          part,
        };
      });
      await writer.images(
        tiles.flatMap(({ heightmap, splatmaps, part: tile }): Image[] => [
          { kind: 'heightRaw', name: heightmap, tile },
          ...splatmaps.map(
            (name, splat) =>
              ({
                kind: 'splat',
                name,
                tile: { ...tile, width: side - 1, height: side - 1 },
                channels: planesOf('weights', 4 * splat + 4),
              }) as const,
          ),
        ]),
      );
      await writer.boulders('gltf');
      const name = JSON.stringify([sheet, size, layers]);
      writer.write(SCRIPT_FILE, SCRIPT.replace('EXPORT_ID', `Export${stream(0, name) >>> 0}`));
      return {
        stepM: size[1] / TOP_HEIGHT,
        settings: { resolution: side, size, tiles: tiles.map(({ part, ...tile }) => tile) },
        steps: [
          `Put this folder under Assets, select export.json, and choose Assets > Import Terrane Export (${SCRIPT_FILE}).`,
          '',
          'To do that by hand, make a Terrain for each file in heights/. In its Terrain Settings, choose Import Raw:',
          '  Depth            Bit 16',
          `  Resolution       ${side}`,
          '  Byte Order       Windows',
          '  Flip Vertically  off',
          `  Terrain Size     ${xyz(size)}`,
          'Set its Position. North is then +Z.',
          ...tiles.map(({ heightmap, position }) => `  ${heightmap}  ${xyz(position)}`),
          'Import the splat maps with sRGB off, Read/Write on and no compression.',
          'Add Terrain Layers in this order, then apply the maps with the Terrain Toolbox, under Terrain Utilities:',
          ...layers.map(({ name }, layer) => `  ${name.padEnd(16)} splat${layer >> 2}, ${CHANNELS[layer & 3]}`),
          ...sceneSteps(writer, 'put at the origin, turned 180° about Y, since glTFast and UnityGLTF mirror X.'),
        ],
      };
    },
  };
};
