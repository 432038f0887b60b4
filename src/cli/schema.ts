import { Command, Option } from 'commander';
import type { SchemaName } from '../commands/schemas.ts';

const KINDS: SchemaName[] = ['config', 'planet', 'legend', 'overlay', 'palette'];

export const schemaCommand = () =>
  new Command('schema')
    .description('print the schema of a kind of file')
    .addOption(new Option('--of <kind>', 'which kind of file').choices(KINDS).default('config'))
    .addOption(
      new Option('--format <format>', 'json is JSON Schema').choices(['json', 'native', 'markdown']).default('json'),
    )
    .action(async ({ of, format }: { of: SchemaName; format: 'json' | 'native' | 'markdown' }) => {
      const schema = (await import('../commands/schemas.ts')).SCHEMAS[of]();
      const printers = {
        json: async () => JSON.stringify((await import('../core/input/json-schema.ts')).jsonSchema(schema), null, 2),
        native: async () =>
          JSON.stringify((await import('../core/input/native-schema.ts')).nativeSchema(schema), null, 1),
        markdown: async () => (await import('../core/input/reference.ts')).referencePage(schema).trimEnd(),
      };
      console.log(await printers[format]());
    });
