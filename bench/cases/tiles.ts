// The 100 km painted world: its overlay, and then every tile. The bake is kept in .cache for the next run, so delete that
// after a change to baking. With TILES=land in the environment, the whole world is left out.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { paceFactor, report, reportCommand, scratchFolder, timeCommand } from '../measure.ts';

const BAKE = '.cache/bench/atlas-bake';
/** Eight tiles of highland, desert and plain, with no sea in them. */
const [LAND, LAND_TILES] = ['4,4,7,5', 8];

const folder = scratchFolder();
cpSync('bench/worlds/atlas', folder, { recursive: true });
const planet = ['--planet', join(folder, 'Planet.json')];
if (!existsSync(join(BAKE, 'meta.json'))) timeCommand(['bake', ...planet, '--out', BAKE], 1);
const world = [...planet, '--bake', BAKE];
const tiles = (out: string, ...args: string[]) => ['tiles', ...world, '--out', join(folder, out), ...args];

// This saves the sheet, so the tiles below have marks to sample.
reportCommand('overlay', ['overlay', ...world, '--replace'], { seconds: 10 }, 2);

const { seconds } = timeCommand(tiles('land', '--only', LAND), 1);
const index = JSON.parse(readFileSync(join(folder, 'land', 'tiles.json'), 'utf8'));
if (index.tiles.filter(({ land_share }: { land_share: number }) => land_share > 0.99).length !== LAND_TILES) {
  throw new Error(`the tiles of ${LAND} are no longer all land`);
}
report('a land tile, wall time here', seconds / LAND_TILES, 's');
report('a land tile, at the reference pace', (seconds * paceFactor()) / LAND_TILES, 's', { atMost: 3 });

if (process.env.TILES !== 'land') reportCommand('whole world', tiles('world'), { seconds: 480, megabytes: 2000 }, 1);
