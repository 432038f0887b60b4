/** Unreal's landscape: centimetres, with columns along +X, rows along +Y, and z = actorZ + (v − 32768) / 128 × scaleZ. */

import { fitSheet } from '../area.ts';
import { planesOf } from '../blocks.ts';
import { type Image, TOP_LEVEL } from '../images.ts';
import SCRIPT from '../scripts/import_unreal.py?raw' with { type: 'text' };
import { cut, eastOf, northOf, type Pair } from '../sheet.ts';
import { MOST_PLANTS, sceneSteps, type Target, tileOf, typed, xyz } from './target.ts';

/** Quads along a section, and sections along a component. The largest comes first, and wins a tie. */
const COMPONENTS = [255, 127, 63].flatMap((quads) => [2, 1].map((sections) => ({ quads, sections })));
/** Epic's advice for one landscape. */
const MOST_COMPONENTS = 1024;
const LARGEST_FILE = 8192;
const SMALLEST_TILE = 64;
const USUAL_LANDSCAPE = 2017;
/** A level without World Partition takes no landscape with more quads a side. */
const MOST_PLAIN_QUADS = 8191;
const SCRIPT_FILE = 'import_unreal.py';
const CM_PER_M = 100;

/** Twice the fewest tiles is as bad as this share of needless ground. */
const TILE_COST = 0.005;

/** A side of whole components that parts into equal tiles of at most `tile`. Few have a small factor, so tiles may be many. */
function sideOf(needed: number, step: number, tile: number) {
  let best = { side: 0, tile: 0, cost: Infinity };
  for (let side = step * Math.ceil((needed - 1) / step) + 1; side / needed < best.cost; side += step) {
    const fewest = Math.ceil(side / tile);
    let count = fewest;
    while (side % count !== 0) count++;
    const cost = side / needed + (TILE_COST * count) / fewest;
    if (side / count >= SMALLEST_TILE / 2 && cost < best.cost) best = { side, tile: side / count, cost };
  }
  return best;
}

/** One landscape. Unreal 5 joins its tiles with nothing removed, so they share no edge and their total must be valid. */
export function landscapeOf(needed: Pair, tile: number) {
  const choices = COMPONENTS.map((component) => {
    const step = component.quads * component.sections;
    const [x, y] = needed.map((count) => sideOf(count, step, tile));
    const components: Pair = [(x.side - 1) / step, (y.side - 1) / step];
    const [size, tileSize]: Pair[] = [
      [x.side, y.side],
      [x.tile, y.tile],
    ];
    return { ...component, components, size, tileSize, cost: x.cost * y.cost };
  });
  const advised = choices.filter(({ components: [x, y] }) => x * y <= MOST_COMPONENTS);
  return advised.sort((a, b) => a.cost - b.cost)[0] ?? choices[0];
}

/** Square landscapes that repeat each other's edges. */
function landscapesOf(needed: Pair, tile: number) {
  const each = landscapeOf([tile, tile], LARGEST_FILE);
  const [width, height] = needed.map((count) => (tile - 1) * Math.ceil((count - 1) / (tile - 1)) + 1);
  return { ...each, size: [width, height] as Pair };
}

const isLandscape = (side: number) => side <= LARGEST_FILE && landscapeOf([side, side], side).tileSize[0] === side;

export const unreal: Target = (area, request) => {
  const { sharedEdges } = request;
  const tile = sharedEdges
    ? tileOf(request, "a landscape's side, such as 505, 1009, 2017 or 4033", isLandscape)
    : tileOf(
        request,
        `from ${SMALLEST_TILE} to ${LARGEST_FILE}`,
        (side) => side >= SMALLEST_TILE && side <= LARGEST_FILE,
      );
  const { sheet, quads, sections, components, tileSize } = fitSheet(area, {
    atLeast: (needed) =>
      sharedEdges
        ? landscapesOf(needed, tile ?? Math.min(USUAL_LANDSCAPE, landscapeOf(needed, LARGEST_FILE).size[0]))
        : landscapeOf(needed, tile ?? LARGEST_FILE),
  });
  const { layers } = area.source;
  const parts = cut(sheet, tileSize, sharedEdges ? 1 : 0);
  // Each set of tiles has a folder to itself, since the importer gathers every image beside the one it is given.
  const nameOf = (stem: string, { x, y }: { x: number; y: number }) =>
    parts.length > 1 || sharedEdges ? `${stem}/${stem.replace(/.*\//, '')}_x${x}_y${y}.png` : `${stem}.png`;
  return {
    sheets: [sheet],
    reads: ['weights'],
    tiles: parts,
    models: 'gltf',
    plants: { form: 'list', most: MOST_PLANTS },
    writingNs: 0,
    async write(writer) {
      const tiles = parts.map((part) => ({
        heightmap: nameOf('height', part),
        weightmaps: layers.map(({ name }) => nameOf(`weights/${name}`, part)),
        part,
      }));
      await writer.images(
        tiles.flatMap(({ heightmap, weightmaps, part }): Image[] => [
          { kind: 'heightPng', name: heightmap, tile: part },
          ...weightmaps.map(
            (name, layer) => ({ kind: 'map', name, tile: part, channels: planesOf('weights', 1, layer) }) as const,
          ),
        ]),
      );
      await writer.boulders('gltf');
      writer.write(SCRIPT_FILE, SCRIPT);
      const { lowestM, highestM } = writer.heights;
      const stepM = (highestM - lowestM) / TOP_LEVEL;
      const inCm = (metres: number[]) => metres.map((each) => typed(CM_PER_M * each));
      const scale = inCm([sheet.spacingM, sheet.spacingM, 128 * stepM]);
      const locationOf = (column: number, row: number) =>
        inCm([eastOf(sheet, column), -northOf(sheet, row), lowestM + 32_768 * stepM]);
      const listed = tiles.map(({ part, ...files }) => ({ ...files, location: locationOf(part.column, part.row) }));
      const [first] = listed;
      const resolution = sharedEdges ? tileSize : [sheet.grid.width, sheet.grid.height];
      const landscapes = sharedEdges ? listed : [first];
      const needsPartition = Math.max(...resolution) - 1 > MOST_PLAIN_QUADS;
      return {
        stepM,
        settings: {
          quads_per_section: quads,
          sections_per_side: sections,
          components,
          resolution,
          scale,
          location: first.location,
          needs_world_partition: needsPartition,
          shared_edges: sharedEdges,
          tile_size: tileSize,
          tiles: listed,
        },
        steps: [
          ...(needsPartition
            ? [
                `Past ${MOST_PLAIN_QUADS} quads a side, a landscape needs a World Partition level: start from Empty Open World.`,
              ]
            : []),
          sharedEdges
            ? 'Each tile is a landscape. In World Composition use Import Tiled Landscape, with Flip Tile Y Coordinate off.'
            : `In Landscape mode, choose Import from File: ${first.heightmap}${parts.length > 1 ? ', as a tiled image' : ''}.`,
          'Give each weight-blended layer its file:',
          ...layers.map(({ name }, layer) => `  ${name.padEnd(23)} ${first.weightmaps[layer]}`),
          `Then choose Tools > Execute Python Script, and ${SCRIPT_FILE}. It ${sharedEdges ? '' : 'scales and places the landscape, and '}adds all the rest.`,
          '',
          'To do that by hand, or to check it:',
          `  Section Size            ${quads}x${quads} Quads`,
          `  Sections Per Component  ${sections}x${sections}`,
          `  Number of Components    ${components.join(' x ')}`,
          `  Overall Resolution      ${resolution.join(' x ')}`,
          `  Scale                   ${xyz(scale)}`,
          "Once it is imported, set the actor's Location. North is then -Y.",
          ...landscapes.map(({ heightmap, location }) => `  ${heightmap.padEnd(23)} ${xyz(location)}`),
          ...sceneSteps(writer, 'import into the level, at the origin.'),
        ],
      };
    },
  };
};
