import { InputError, rewriteRefusal } from '../core/input/errors.ts';
import type { Points } from '../core/math/points.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { checkPlace } from '../terrain/region.ts';

const NUMBER = String.raw`([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)`;
const PAIR = new RegExp(String.raw`^${NUMBER}(?:\s*[,;]\s*|\s+)${NUMBER}$`, 'i');
/** A header must name the columns in the order that they are read. */
const HEADER = /^"?(x|lon|longitude|easting)"?[\s,;]+"?(y|lat|latitude|northing)"?$/i;
const MAX_LINE = 4096;

/** Reads lines of two numbers, a batch for each chunk of text. Blank lines, # comments and a header are passed over. */
export async function* readPoints(chunks: AsyncIterable<string>, body: Body): AsyncGenerator<Points> {
  let line = 0;
  const parse = (lines: string[]): Points => {
    const [x, y]: number[][] = [[], []];
    for (const raw of lines) {
      line++;
      const text = raw.trim();
      if (text === '' || text.startsWith('#') || HEADER.test(text)) continue;
      const pair = PAIR.exec(text);
      if (!pair)
        throw new InputError(
          `expected "x y", two numbers with decimal points, not ${JSON.stringify(text.slice(0, 60))}`,
        );
      checkPlace(body, Number(pair[1]), Number(pair[2]));
      x.push(Number(pair[1]));
      y.push(Number(pair[2]));
    }
    return { x: Float64Array.from(x), y: Float64Array.from(y) };
  };
  const located = (lines: string[]) =>
    rewriteRefusal(
      () => parse(lines),
      ({ reason, place }) => new InputError(reason, { ...place, file: 'standard input', line }),
    );

  let rest = '';
  for await (const chunk of chunks) {
    // A final CR waits for the next chunk, which may start with its LF.
    const lines = (rest + chunk).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() as string;
    yield located(lines);
    if (rest.length > MAX_LINE)
      throw new InputError('the line is too long to be "x y"', { file: 'standard input', line: line + 1 });
  }
  yield located([rest]);
}
