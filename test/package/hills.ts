export const HILLS = { schema_version: 1, layers: [{ type: 'noise' }, { type: 'craters' }] };
