// The erosion solve beside Landlab.
import { spawnSync } from 'node:child_process';
import { drainage } from '../../src/processes/drainage/index.ts';
import { erosion } from '../../src/processes/erosion/index.ts';
import { outlineGrid, solveOutline } from '../../src/processes/erosion/outline.ts';
import { emptyLand, type LandGrid } from '../../src/processes/land.ts';
import { settingOf, siteOf } from '../../test/support/islands.ts';
import { report } from '../measure.ts';

/** Prints the seconds of the quickest step of D8 routing and stream power on 600² cells with no pits. */
const LANDLAB_STEP = `
import timeit, numpy
from landlab import RasterModelGrid
from landlab.components import FastscapeEroder, FlowAccumulator
grid = RasterModelGrid((600, 600), xy_spacing=8.0)
z = grid.add_zeros("topographic__elevation", at="node")
x, y, core = grid.x_of_node, grid.y_of_node, grid.core_nodes
inland = numpy.minimum.reduce([x, y, x.max() - x, y.max() - y])
z[core] = 0.05 * inland[core] + 0.3 * numpy.random.default_rng(1).random(len(core))
flow = FlowAccumulator(grid, flow_director="D8")
eroder = FastscapeEroder(grid, K_sp=5e-5, m_sp=0.5, n_sp=1)
def step():
    z[core] += 2.5e-4 * 1500
    flow.run_one_step()
    eroder.run_one_step(1500)
print(min(timeit.repeat(step, number=1, repeat=6)))
`;

const grid: LandGrid = { width: 600, height: 600, cellM: 8, shape: 'cylinder' };
const setting = settingOf(grid, { isLand: () => true });

async function solveSeconds(): Promise<number> {
  const [start, land] = [performance.now(), emptyLand(grid)];
  const outline = solveOutline(outlineGrid(grid, 1), 1, setting);
  await erosion.run(land, { outline, setting, painted: setting.classes, sweeps: 4 }, siteOf(land));
  await drainage.run(land, { seed: 1 }, siteOf(land));
  return (performance.now() - start) / 1000;
}

const seconds = Math.min(await solveSeconds(), await solveSeconds(), await solveSeconds());
report('600² solve, on one thread', seconds, 's');
const landlab = spawnSync(process.env.LANDLAB_PYTHON ?? 'python3', ['-c', LANDLAB_STEP], { encoding: 'utf8' });
if (landlab.status === 0)
  report('600² solve, in Landlab steps', seconds / Number(landlab.stdout), 'steps', { atMost: 5 });
else if (process.env.LANDLAB_PYTHON) throw new Error(landlab.error?.message ?? landlab.stderr);
