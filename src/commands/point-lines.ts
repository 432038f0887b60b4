import { setTimeout } from 'node:timers/promises';
import { InputError } from '../core/input/errors.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { checkPlace } from '../terrain/region.ts';

const NUMBER = String.raw`([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)`;
const PAIR = new RegExp(String.raw`^${NUMBER}(?:\s*[,;]\s*|\s+)${NUMBER}$`, 'i');
const [EAST, NORTH] = ['"?(x|lon|longitude|easting)"?', '"?(y|lat|latitude|northing)"?'];
const HEADER = new RegExp(String.raw`^${EAST}[\s,;]+${NORTH}$`, 'i');
/** Every line under this would be misread. */
const SWAPPED_HEADER = new RegExp(String.raw`^${NORTH}[\s,;]+${EAST}$`, 'i');
const MAX_LINE = 4096;
/** Points are read from a raster in order of place, so the more at once, the fewer times each block is read. */
const MOST_JOINED = 2 ** 23;
const LONG_CHUNK = 2 ** 12;
const PATIENCE_MS = 20;
const FILE = 'standard input';

/** A place, or why a line gives none. */
export type PointLine = readonly [x: number, y: number] | InputError;

function pointOf(text: string, line: number, body: Body): PointLine {
  const pair = PAIR.exec(text);
  if (!pair) {
    const reason = `expected "x y", two numbers with decimal points, not ${JSON.stringify(text.slice(0, 60))}`;
    if (SWAPPED_HEADER.test(text)) throw new InputError(`${reason}; swap the columns`, { file: FILE, line });
    return new InputError(reason, { file: FILE, line });
  }
  try {
    checkPlace(body, Number(pair[1]), Number(pair[2]));
    return [Number(pair[1]), Number(pair[2])];
  } catch (error) {
    const { reason, place } = error as InputError;
    return new InputError(reason, { ...place, file: FILE, line });
  }
}

/** Joins long chunks that follow each other at once. A short one is a program's question, which must not wait. */
async function* joined(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  const iterator = chunks[Symbol.asyncIterator]();
  let held = '';
  for (;;) {
    const next = iterator.next();
    if (held && (held.length > MOST_JOINED || !(await Promise.race([next, setTimeout(PATIENCE_MS)])))) {
      yield held;
      held = '';
    }
    const { done, value } = await next;
    if (done) return yield held;
    held += value;
    if (value.length >= LONG_CHUNK) continue;
    yield held;
    held = '';
  }
}

/** Reads lines of two numbers, a batch for each chunk of text. Blank lines, # comments and a header are passed over. */
export async function* readPoints(chunks: AsyncIterable<string>, body: Body): AsyncGenerator<PointLine[]> {
  let line = 0;
  function parse(lines: string[]): PointLine[] {
    const points: PointLine[] = [];
    for (const raw of lines) {
      line++;
      const text = raw.trim();
      if (text !== '' && !text.startsWith('#') && !HEADER.test(text)) points.push(pointOf(text, line, body));
    }
    return points;
  }

  let rest = '';
  for await (const chunk of joined(chunks)) {
    // A final CR waits for the next chunk, which may start with its LF.
    const lines = (rest + chunk).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() as string;
    yield parse(lines);
    if (rest.length > MAX_LINE)
      throw new InputError('the line is too long to be "x y"', { file: FILE, line: line + 1 });
  }
  yield parse([rest]);
}
