// Whole commands on painted worlds. Each build works on its own bake.
import { atlas, bakeAtlas, continent, exporting, onAtlas, tiling } from '../jobs.ts';
import { compare, compareBuilds, freshOut, OURS, timeCommand } from '../measure.ts';

const compareCommand = (job: string, argsOf: (build: string) => string[] | Promise<string[]>) =>
  compareBuilds(job, async (build) => timeCommand(await argsOf(build), build));
const planet = (manifest: string) => ['--planet', manifest, '--out', freshOut()];

await compareCommand('`plan` of the atlas', (build) => ['plan', ...planet(atlas(build))]);
await compareCommand('A draft of the atlas', (build) => ['bake', '--draft', ...planet(atlas(build))]);
await compareBuilds('`bake` of the atlas: 76 million cells, all files', bakeAtlas);
await compareCommand('`bake` of one continent: 12.5 million cells', async () => [
  'bake',
  ...planet(await continent(1000, 500)),
]);
await compareCommand('`overlay` of the atlas', (build) => ['overlay', ...onAtlas(build), '--replace']);
await compareCommand('`export` to Unreal: 4033², all maps', exporting);
await compare(
  '`export` to Unreal: ten times that area',
  () => timeCommand(exporting(OURS, 25_500)),
  '4033²',
  () => timeCommand(exporting(OURS)),
);
await compareCommand('`tiles`: two of 5 km, all land', (build) => [...tiling(build), '--only', '4,4,5,4']);
await compareCommand('`tiles`: eight, all land, on one thread', (build) => [
  ...tiling(build),
  ...['--only', '4,4,7,5', '--threads', '1'],
]);
await compareCommand('`tiles`: the whole atlas at 2 m', tiling);
