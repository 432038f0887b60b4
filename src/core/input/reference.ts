import { conditionsInWords } from './conditions.ts';
import { definitionsIn, describe, type Field, fieldsOf, rangeInWords } from './describe.ts';
import { notes, type Schema } from './fields.ts';
import { boundsOf } from './native-schema.ts';

/** Every field of a schema, as Markdown sections and tables. */
export function referencePage(root: Schema): string {
  const summaryOf = (schema: Schema) => notes.get(schema)?.summary;
  const sections = definitionsIn(root, (schema) => !!summaryOf(schema)).flatMap((kind) => {
    if (summaryOf(kind.schema)) return [`## ${kind.title}`, summaryOf(kind.schema)];
    if (kind.kind === 'object') return [`## ${kind.title}`, table(kind.fields)];
    const alternatives = kind.alternatives.flatMap(({ type, description, schema }) => [
      `### ${kind.title}: \`${type}\``,
      description,
      table(fieldsOf(schema)),
    ]);
    const types = kind.alternatives.map(({ type }) => `[\`${type}\`](#${anchor(`${kind.title} ${type}`)})`);
    return [`## ${kind.title}`, `\`type\` is one of ${types.join(', ')}.`, ...alternatives];
  });
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

const anchor = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

function table(fields: Field[]): string {
  const rows = fields.map((field) => {
    const limits = [field.unit, rangeInWords(boundsOf(field.schema))].filter(Boolean);
    const cells = [
      `\`${field.name}\``,
      [typeOf(field.schema), ...limits].join(', '),
      defaultOf(field),
      meaningOf(field),
    ];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  return rows.length > 0 ? ['| Key | Value | Default | Meaning |', '|---|---|---|---|', ...rows].join('\n') : '';
}

function typeOf(schema: Schema): string {
  const kind = describe(schema);
  if (kind.kind === 'optional') return typeOf(kind.of);
  if (kind.kind === 'array') return `list of ${typeOf(kind.of)}`;
  if ('title' in kind) return `[${kind.title}](#${anchor(kind.title)})`;
  return { number: 'number', integer: 'whole number', boolean: 'true or false', string: 'text', enum: 'word' }[
    kind.kind
  ];
}

function defaultOf({ schema, default: value }: Field): string {
  if (value === undefined) return 'required';
  return value === null ? 'unset' : `\`${JSON.stringify(asTyped(schema, value))}\``;
}

/** A value as a user would write it, without the fields that it leaves at their defaults. */
export function asTyped(schema: Schema, value: unknown): unknown {
  const kind = describe(schema);
  if (typeof value === 'number') return Number(value.toPrecision(6));
  if (kind.kind === 'array') return (value as unknown[]).map((item) => asTyped(kind.of, item));
  if (!('title' in kind)) return value;
  const object = value as Record<string, unknown>;
  const chosen = kind.kind === 'choice' ? kind.alternatives.find(({ type }) => type === object.type) : undefined;
  const changed = fieldsOf(chosen?.schema ?? schema)
    .filter((field) => JSON.stringify(field.default) !== JSON.stringify(object[field.name]))
    .map((field) => [field.name, asTyped(field.schema, object[field.name])]);
  return { type: chosen?.type, ...Object.fromEntries(changed) };
}

function meaningOf({ schema, description, conditions }: Field): string {
  const outer = describe(schema);
  const kind = 'of' in outer ? describe(outer.of) : outer;
  const words =
    kind.kind === 'enum' ? Object.entries(kind.meanings).map(([word, meaning]) => `\`${word}\`: ${meaning}`) : [];
  return [description, ...words, conditionsInWords(conditions)].filter(Boolean).join('<br>');
}
