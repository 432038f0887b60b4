import * as z from 'zod/mini';
import { conditionsInWords } from './conditions.ts';
import { definitionsIn } from './describe.ts';
import { DEGREES_TEXT, isAngle, notes, type Schema } from './fields.ts';

/** JSON Schema for what users may write, so that an editor can check and complete it. */
export function jsonSchema(root: Schema): object {
  const names = z.registry<{ id: string }>();
  const [, ...definitions] = definitionsIn(root);
  for (const { schema, title } of definitions) names.add(schema, { id: title.toLowerCase().replaceAll(' ', '-') });
  return z.toJSONSchema(root, {
    io: 'input',
    metadata: names,
    override({ zodSchema, jsonSchema: json }) {
      const { title, description, unit, meanings, conditions = [] } = notes.get(zodSchema) ?? {};
      if (title) json.title = title;
      if (description)
        json.description = [description, unit && `(${unit})`, conditionsInWords(conditions)].filter(Boolean).join(' ');
      if (meanings) json.enumDescriptions = Object.values(meanings);
      if (json.type === 'number' && isAngle(unit))
        Object.assign(json, { type: ['number', 'string'], pattern: DEGREES_TEXT.source });
      if (json.multipleOf === 1) Object.assign(json, { type: 'integer', multipleOf: undefined });
      if (json.additionalProperties === false) json.patternProperties = { '^(_|\\$schema$)': {} };
    },
  });
}
