// Writes the library's `Config` type from the config's JSON Schema, with each field's description as its comment.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const GENERATED = 'src/scene/config.generated.ts';
const PLAIN_TYPES = { integer: 'number', number: 'number', string: 'string', boolean: 'boolean', null: 'null' };

const nameOf = (id) => `${id.replace(/(?:^|\W+)(\w)/g, (_, letter) => letter.toUpperCase())}Config`;

function typeOf(schema) {
  const options = schema.anyOf ?? schema.oneOf;
  if (schema.$ref) return nameOf(schema.$ref.split('/').at(-1));
  if (options) return options.map(typeOf).join(' | ');
  if ('const' in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((word) => JSON.stringify(word)).join(' | ');
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ ...schema, type })).join(' | ');
  if (schema.type === 'array') return `readonly (${typeOf(schema.items)})[]`;
  if (schema.type !== 'object') return PLAIN_TYPES[schema.type] ?? 'unknown';
  const fields = Object.entries(schema.properties).map(
    ([name, field]) => `${commentOf(field)}${name}${schema.required?.includes(name) ? '' : '?'}: ${typeOf(field)};\n`,
  );
  return `{\n${fields.join('')}}`;
}

function commentOf({ description, default: value }) {
  const text = [description, value === undefined || value === null ? '' : `@default ${JSON.stringify(value)}`];
  return description ? `/** ${text.join(' ').trim().replaceAll('*/', '*\\/')} */\n` : '';
}

export function buildConfigType() {
  const printed = execFileSync(process.execPath, ['dist/terrane.js', 'schema'], { maxBuffer: Infinity });
  const { $defs, ...root } = JSON.parse(printed);
  const named = Object.entries($defs).map(([id, schema]) => `export type ${nameOf(id)} = ${typeOf(schema)};`);
  const lines = ['// Generated from the schema.', `export type Config = ${typeOf(root)};`, ...named];
  writeFileSync(GENERATED, `${lines.join('\n')}\n`);
}
