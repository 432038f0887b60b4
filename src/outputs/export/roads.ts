/** The roads that grading layers built, and their bridges, as splines. */
import { type Line, listsText, stretchesOver, toMillimetres } from './lines.ts';
import { offsetsOn, wholeOf, windowUnder } from './sheet.ts';
import type { Writer } from './writer.ts';

const FILE = 'roads.json';

/** Returns what the manifest says of them. */
export function writeRoads(writer: Writer) {
  const { source, sheet, heights } = writer;
  if (sheet.projection === 'tangent_plane') return null;
  const offsetsOf = offsetsOn(source.body, sheet);
  const built = source.ground.layers.flatMap((layer) => layer.roads?.(windowUnder(source.body, sheet)) ?? []);
  const [roads, bridges]: object[][] = [[], []];
  for (const { name, widthM, points, bridges: spans } of built) {
    const line = points.map(([x, y, heightM]) => [...offsetsOf(x, y), heightM - heights.zeroM]);
    const listed = (part: Line) =>
      stretchesOver(sheet, wholeOf(sheet), part).map((each) => ({
        name,
        width_m: widthM,
        points_m: toMillimetres(each),
      }));
    roads.push(...listed(line));
    for (const [first, last] of spans) bridges.push(...listed(line.slice(first, last + 1)));
  }
  if (roads.length === 0) return null;
  writer.write(FILE, listsText({ roads, bridges }));
  return { file: FILE, roads: roads.length, bridges: bridges.length };
}
