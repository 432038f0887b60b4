/** Fields that are set from outside a file, as by --set. */
import { JsonDocument } from './document.ts';
import { type FieldPath, formatPath, InputError } from './errors.ts';
import { setValue, valueAt } from './json-patch.ts';
import { unknownWord } from './validate.ts';

/** By path, such as `layers[1].min_diameter`, `layers.1.min_diameter` or, by its type, `layers.craters.min_diameter`. */
export type Overrides = Readonly<Record<string, unknown>>;

const PATH = /^[\w-]+(\.[\w-]+|\[\d+\])*$/;

/** A fault in an overridden field is laid to the override, and any other to its line in the file as it was typed. */
class OverriddenDocument extends JsonDocument {
  constructor(
    private readonly typed: JsonDocument,
    text: string,
    private readonly paths: readonly FieldPath[],
  ) {
    super(typed.name, text);
  }

  override located(error: InputError): InputError {
    const { file, path = [] } = error.place;
    // An override may also have made the groups on the way to its field.
    const isOwn = (own: FieldPath) =>
      own.every((key, at) => key === path[at]) ||
      (path.every((key, at) => key === own[at]) && valueAt(this.typed.text, path) === undefined);
    if (file || !this.paths.some(isOwn)) return this.typed.located(error);
    return new InputError(`${error.reason} (as overridden)`, { file: this.name, path }, error.code);
  }
}

function pathIn(text: string, typed: string): FieldPath {
  const fail = (reason: string): never => {
    throw new InputError(`cannot set ${typed.slice(0, 200)}: ${reason}`, {}, 'invalid_value');
  };
  if (!PATH.test(typed)) fail('a path is written like layers[1].min_diameter');
  const path: (string | number)[] = [];
  for (const word of typed.match(/[\w-]+/g) ?? []) {
    const [around, name] = [valueAt(text, path), formatPath(path)];
    if (word.startsWith('_')) fail('a key that starts with _ is only a remark');
    if (/^\d+$/.test(word)) {
      if (!Array.isArray(around)) fail(`the config gives no list for ${name}; set the whole list`);
      else if (Number(word) > around.length) fail(`${name} has only ${around.length}, counted from 0`);
      path.push(Number(word));
    } else if (Array.isArray(around)) {
      const types = around.map((item) => Object(item).type);
      if (!types.includes(word)) fail(`in ${name}, ${unknownWord('type', word, types.filter(Boolean))}`);
      if (types.indexOf(word) !== types.lastIndexOf(word)) fail(`${name} has several of type ${word}; give an index`);
      path.push(types.indexOf(word));
    } else path.push(word);
  }
  return path;
}

export function withOverrides(document: JsonDocument, overrides: Overrides): JsonDocument {
  const entries = Object.entries(overrides).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return document;
  let { text } = document;
  const paths = entries.map(([typed, value]) => {
    const path = pathIn(text, typed);
    text = setValue(text, path, Object(JsonDocument.of({ [typed]: value }).value)[typed]);
    return path;
  });
  return new OverriddenDocument(document, text, paths);
}
