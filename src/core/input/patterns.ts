/** Paths with wildcards: `*` and `?` within a name, and `**` for any depth of folders. */
import { InputError } from './errors.ts';
import { type Files, withSlashes } from './files.ts';

/** Deeper than any set of tiles, so a link that leads back up. */
const MAX_DEPTH = 12;

export const isPattern = (path: string): boolean => /[*?]/.test(path);

/** Letter case is ignored, as archives mix it. A name is not matched by backtracking, so no pattern is slow. */
function matches(pattern: string, name: string): boolean {
  const [wanted, given] = [pattern.toLowerCase(), name.toLowerCase()];
  let ends = Array.from({ length: given.length + 1 }, (_, at) => at === 0);
  for (const letter of wanted.split('')) {
    const [before, first] = [ends, ends.indexOf(true)];
    if (first < 0) return false;
    ends = before.map((_, at) =>
      letter === '*' ? at >= first : before[at - 1] && (letter === '?' || letter === given[at - 1]),
    );
  }
  return ends[given.length];
}

/** The files that a pattern names, in an order that is the same on every machine. Hidden ones are left out. */
export function pathsLike(files: Files, pattern: string): string[] {
  const spelt = withSlashes(pattern);
  const start = spelt.lastIndexOf('/', spelt.search(/[*?]/)) + 1;
  const found = new Set<string>();
  const search = (folder: string, [part, ...rest]: string[], depth: number): void => {
    if (depth > MAX_DEPTH)
      throw new InputError(`lies more than ${MAX_DEPTH} folders below the pattern`, { file: folder });
    if (part === '**') search(folder, rest.length > 0 ? rest : ['*'], depth);
    for (const name of files.list(folder)) {
      if (name.startsWith('.')) continue;
      if (!name.endsWith('/')) {
        if (rest.length === 0 && matches(part, name)) found.add(folder + name);
      } else if (part === '**') search(folder + name, [part, ...rest], depth + 1);
      else if (rest.length > 0 && matches(part, name.slice(0, -1))) search(folder + name, rest, depth);
    }
  };
  search(spelt.slice(0, start), spelt.slice(start).split('/').filter(Boolean), 0);
  return [...found].sort();
}
