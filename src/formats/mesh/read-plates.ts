/** The plate models of NASA's Planetary Data System, and of DAMIT: a table of vertices, then one of triangles. */
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { formatNumber } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { NumberList } from './number-list.ts';
import { quoted, Words } from './words.ts';

interface Row {
  /** The "v" or "f" that it starts with, if any. */
  readonly letter: string;
  readonly numbers: number[];
}

const LAYOUTS =
  'a plate model has rows of x y z and then rows of three vertex numbers, after their counts, or numbered, or ' +
  'marked "v" and "f"';

function nextRow(words: Words): Row | undefined {
  if (!words.nextLine()) return undefined;
  const letter = words.startsWithLetter() ? words.word().toLowerCase() : '';
  if (!['', 'v', 'f'].includes(letter)) words.fail(`expected a number, but found ${quoted(letter)}; ${LAYOUTS}`);
  const numbers = [];
  while (words.hasWord()) numbers.push(words.number('a number'));
  return { letter, numbers };
}

const isCount = (row: Row | undefined, most: number): row is Row =>
  row?.letter === '' && row.numbers.length <= most && row.numbers.every((each) => Number.isInteger(each) && each >= 0);

/** ICQ starts with a lone number too, but no second count follows it, and its rows are not numbered. */
export function isIcq(file: InputFile): boolean {
  const words = new Words(file, true);
  const first = nextRow(words);
  if (!first) return true;
  if (!isCount(first, 1)) return false;
  let isNumbered = first.numbers[0] > 2;
  for (let index = 0, start = 0; index <= first.numbers[0]; index++) {
    const row = nextRow(words);
    if (!row) break;
    if (row.letter || row.numbers.length === 1) return false;
    if (index === 0) start = row.numbers[0];
    if (index < first.numbers[0]) isNumbered &&= row.numbers.length === 4 && row.numbers[0] === start + index;
  }
  return !isNumbered;
}

/** In the file's own units. Vertices count from 1, or from 0 if a plate names vertex 0. */
export function readPlates(file: InputFile): TriangleMesh {
  const words = new Words(file, true);
  const [positions, corners] = [new NumberList(Float64Array), new NumberList(Uint32Array)];
  let row = nextRow(words);
  let [vertexCount, plateCount]: (number | undefined)[] = isCount(row, 2) ? row.numbers : [];
  if (vertexCount !== undefined) row = nextRow(words);
  if (vertexCount !== undefined && plateCount === undefined && isCount(row, 1)) {
    plateCount = row.numbers[0];
    row = nextRow(words);
  }
  const firstNumber = row?.numbers.length === 4 ? row.numbers[0] : undefined;
  if (vertexCount === undefined && !row?.letter && firstNumber !== 0 && firstNumber !== 1)
    words.fail(`${LAYOUTS}; a table of latitudes, longitudes and radii is not one`);

  const lastThree = ({ numbers }: Row): number[] => {
    if (numbers.length < 3 || numbers.length > 4)
      words.fail(`expected three numbers, perhaps after the row's own, but found ${numbers.length}`);
    return numbers.slice(-3);
  };
  const isVertex = ({ letter, numbers }: Row, index: number): boolean => {
    if (letter) return letter === 'v';
    if (numbers.length === 1 || index === vertexCount) return false;
    if (firstNumber === undefined || numbers[0] === firstNumber + index) return true;
    // With no count, the plates begin where the numbering starts again.
    if (numbers[0] > 1) words.fail(`expected vertex ${firstNumber + index}, but this row is numbered ${numbers[0]}`);
    return false;
  };
  for (; row && isVertex(row, positions.length / 3); row = nextRow(words)) {
    if (firstNumber === undefined && row.numbers.length > 3) words.fail('expected x, y and z, but found more');
    for (const value of lastThree(row)) positions.push(value);
  }
  const checkCount = (what: string, stated: number | undefined, found: number) => {
    if (stated !== undefined && stated !== found)
      words.fail(`the file should hold ${formatNumber(stated)} ${what}, but has ${formatNumber(found)}`);
  };
  checkCount('vertices', vertexCount, positions.length / 3);
  if (isCount(row, 1)) {
    plateCount ??= row.numbers[0];
    row = nextRow(words);
  }

  const highest = { vertex: 0, line: 0 };
  for (; row; row = nextRow(words)) {
    // Lightcurve models put each plate's count of corners on a line before it.
    if (isCount(row, 1) && row.numbers[0] === 3) continue;
    if (row.letter === 'v') words.fail('a vertex follows the plates; if this is a Wavefront file, name it .obj');
    if (row.letter && row.numbers.length > 3 && firstNumber === undefined)
      words.fail('a plate has three vertices; if this is a Wavefront file, name it .obj');
    for (const vertex of lastThree(row)) {
      if (!Number.isInteger(vertex) || vertex < 0) words.fail(`expected a vertex number, but found ${vertex}`);
      if (vertex > highest.vertex) Object.assign(highest, { vertex, line: words.line });
      corners.push(vertex);
    }
  }
  checkCount('plates', plateCount, corners.length / 3);
  const from = corners.values.includes(0) ? 0 : 1;
  if (highest.vertex - from >= positions.length / 3) {
    const held = `${formatNumber(positions.length / 3)}, counted from ${from}`;
    words.fail(`a plate uses vertex ${highest.vertex}, but the file has only ${held}`, highest.line);
  }
  return { positions: positions.values, triangles: corners.values.map((vertex) => vertex - from) };
}
