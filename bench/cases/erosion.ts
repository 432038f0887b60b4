// The erosion solve beside Landlab and against the plain march, then the solve and the coast pass at a world's size.
import { spawnSync } from 'node:child_process';
import { shapeCoast } from '../../src/processes/coast/coast.ts';
import { riverMouths } from '../../src/processes/drainage/rivers.ts';
import { type ErosionProblem, erode, estimateErosion } from '../../src/processes/erosion/erosion.ts';
import { measureLand, summariseLand } from '../../src/processes/erosion/statistics.ts';
import { countPits, drafted, island, PAINTED, sharedRivers, shareOfDivide } from '../../test/support/islands.ts';
import { bestSeconds, paceFactor, report } from '../measure.ts';

/** Landlab 2.10.1 at the reference pace, for a cell and a step. */
const STATED_LANDLAB_NS = 506;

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

const summary = (problem: ErosionProblem, landscape = erode(problem)) =>
  summariseLand(measureLand(landscape, problem)[0]);

function reportRange(label: string, values: number[], low: number, high: number): void {
  report(`${label}, least`, Math.min(...values), '', { atLeast: low });
  report(`${label}, most`, Math.max(...values), '', { atMost: high });
}

function besideLandlab(): void {
  const problem = island(600, { isLand: () => true });
  const seconds = bestSeconds(() => erode(problem));
  const pace = paceFactor();
  const landlab = spawnSync(process.env.LANDLAB_PYTHON ?? 'python3', ['-c', LANDLAB_STEP], { encoding: 'utf8' });
  if (landlab.status !== 0 && process.env.LANDLAB_PYTHON) throw new Error(landlab.error?.message ?? landlab.stderr);
  const isMeasured = landlab.status === 0;
  const stepSeconds = isMeasured ? Number(landlab.stdout) : (STATED_LANDLAB_NS * 1e-9 * 600 ** 2) / pace;
  report('600² solve, at the reference pace', seconds * pace, 's');
  report(`600² solve, in Landlab steps (${isMeasured ? 'measured' : 'stated'})`, seconds / stepSeconds, 'steps', {
    atMost: 5,
  });
}

function wholeWorld(): void {
  const [width, height, side] = [12_500, 6076, 1500];
  const problem = island(side, PAINTED);
  const solved = erode(problem);
  const ownMouths = riverMouths(solved, problem, 100_000);
  const heightsM = new Float32Array(width * height);
  const land = new Uint8Array(width * height);
  // Eighteen islands give the atlas's land and shoreline.
  const mouths = Array.from({ length: 18 }, (_, copy) => {
    const corner = (200 + 2000 * Math.floor(copy / 6)) * width + 200 + 2050 * (copy % 6);
    for (let y = 0; y < side; y++) heightsM.set(solved.heightsM.subarray(y * side, (y + 1) * side), corner + y * width);
    return ownMouths.map((mouth) => ({
      ...mouth,
      cell: corner + Math.floor(mouth.cell / side) * width + (mouth.cell % side),
    }));
  }).flat();
  for (let cell = 0; cell < land.length; cell++) land[cell] = Number(heightsM[cell] > 0);
  const classes = new Uint8Array(land.length);
  const start = performance.now();
  const coast = shapeCoast({ width, height, cellM: 8, seed: 1, heightsM, land, classes, seaDepthsM: [512], mouths });
  const seconds = (performance.now() - start) / 1000;
  report('coast of 76 million cells, at the reference pace', seconds * paceFactor(), 's', { atMost: 15 });
  report('coast, peak memory with its inputs', process.resourceUsage().maxRSS / 1024, 'MB');
  report('coast, unplaced sediment', 100 * coast.report.unplacedShare, '%', { atMost: 1 });
}

function region(): void {
  const problem = island(2400, PAINTED);
  const start = performance.now();
  const full = erode(problem);
  const seconds = ((performance.now() - start) / 1000) * paceFactor();
  const landCells = problem.land.reduce((sum, isLand) => sum + isLand, 0);
  report('2400² painted island, a land cell at the reference pace', (1e6 * seconds) / landCells, 'µs');
  report('its time over the estimate', seconds / estimateErosion({ ...problem, landCells }).seconds, '');
  const { meanHeightM } = summary(problem, full);
  for (const coarsening of [2, 4, 8]) {
    const draft = drafted(problem, coarsening);
    const landscape = erode(draft);
    const shared = sharedRivers(full, problem.width, landscape, coarsening, 1e6);
    report(
      `draft at 1:${coarsening}, mean height over the full solve's`,
      summary(draft, landscape).meanHeightM / meanHeightM,
      '',
    );
    report(`draft at 1:${coarsening}, rivers of 1 km² shared`, 100 * shared, '%', { atLeast: 90 });
  }
}

/** The march is too slow for islands large enough to have a Hack exponent, so each case is solved at two sizes. */
function oneClassIslands(): void {
  const cases = [8, 32].flatMap((cellM) =>
    [0.012, 0.08, 0.25].flatMap((upliftMmYr) => [0.5, 1, 2].map((kMult) => ({ cellM, upliftMmYr, kMult }))),
  );
  const rows = cases.map((options, seed) => {
    const small = island(128, { ...options, seed });
    const large = island(600, { ...options, seed });
    const landscape = erode(large);
    const { medianSlopeDeg, axisShare, hackExponent } = summary(large, landscape);
    return {
      height: summary(small).meanHeightM / summary({ ...small, solver: 'stepwise' }).meanHeightM,
      gradient: shareOfDivide(medianSlopeDeg, large),
      axisShare,
      hackExponent,
      pits: countPits(landscape.heightsM, large.width),
    };
  });
  const column = (key: keyof (typeof rows)[number]) => rows.map((row) => row[key]);
  reportRange("mean height over the march's", column('height'), 0.9, 1.1);
  reportRange("median gradient over the divide's", column('gradient'), 0.28, 0.38);
  reportRange('axis share', column('axisShare'), 0.85, 1.15);
  reportRange("Hack's exponent", column('hackExponent'), 0.5, 0.65);
  report('cells that do not drain', Math.max(...column('pits')), '', { atMost: 0 });
}

besideLandlab();
wholeWorld();
region();
oneClassIslands();
