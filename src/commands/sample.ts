import { InputError } from '../core/input/errors.ts';
import { Terrain, type TerrainOptions } from '../scene/terrain.ts';
import { type LoadOptions, openProject } from './open.ts';
import { readPoints } from './point-lines.ts';

export interface SampleOptions extends LoadOptions, TerrainOptions {
  spacingM: number;
  normals?: boolean;
  materials?: boolean;
  /** Told the names of the columns. */
  onColumns(names: string[]): void;
  /** A bad line is answered with nan, so that answers stay in step with their lines. */
  onBadLine(error: InputError): void;
}

/** Answers each chunk of "x y" lines as it comes, so a program at the other end of a pipe can ask one at a time. */
export async function* sample(source: string, chunks: AsyncIterable<string>, options: SampleOptions) {
  const { spacingM } = options;
  const { project } = await openProject(source, options);
  const terrain = await Terrain.of(project, options);
  const { normals, materials } = options;
  options.onColumns(['height', ...(normals ? ['east', 'north', 'up'] : []), ...(materials ? terrain.materials : [])]);
  for await (const lines of readPoints(chunks, project.body)) {
    const points = lines.filter((line) => !(line instanceof InputError)) as [number, number][];
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const columns = [{ width: 1, values: terrain.heightsAt(xs, ys, spacingM) as ArrayLike<number> }];
    if (normals) columns.push({ width: 3, values: terrain.normalsAt(xs, ys, spacingM) });
    if (materials) {
      const shares = Array.from(terrain.materialsAt(xs, ys, spacingM), (share) => Number(share.toFixed(6)));
      columns.push({ width: terrain.materials.length, values: shares });
    }
    let [text, index] = ['', 0];
    for (const line of lines) {
      const isBad = line instanceof InputError;
      if (isBad) options.onBadLine(line);
      let row = '';
      for (const { width, values } of columns) {
        for (let at = index * width; at < (index + 1) * width; at++)
          row += `${row && ' '}${isBad || Number.isNaN(values[at]) ? 'nan' : values[at]}`;
      }
      text += `${row}\n`;
      if (!isBad) index++;
    }
    yield text;
  }
}
