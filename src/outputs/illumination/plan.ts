import { middleOf } from '../../core/geometry/grid.ts';
import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import type { Values } from '../../core/input/fields.ts';
import { Sky } from '../../surface/sky.ts';
import { Frame } from '../../terrain/bodies/body.ts';
import { radiusOf } from '../../terrain/bodies/planets.ts';
import { Ground } from '../../terrain/ground.ts';
import { blockSideOf, byBlocks, type GridCoverage } from '../chart.ts';
import type { Scene } from '../output.ts';
import { planRaster, type rasterFields } from '../raster.ts';
import { directionsFor, Illumination, type Period } from './period.ts';

/** With fewer cells along a block, its surroundings cost thousands of times what it does. */
const LEAST_BLOCK_SIDE = 32;
const [DIRECTION_NS, MOMENT_NS] = [20, 0.3];
/** How many times over the ground is evaluated, for the blocks' surroundings. */
const GROUND_TIMES = 4;
/** As a share of the radius: a 2 km peak that far off still stands 1° high on the Moon. */
const FAR_SHARE = 0.03;

/** Whether the base has data some way off on every side. */
function seesFar({ grid, ground: { body, base } }: GridCoverage, distanceM: number): boolean {
  const [frame, moved] = [new Frame(), new Float64Array(2)];
  body.setFrame(...middleOf(grid), frame);
  const bare = new Ground(body, base);
  return [0, 1, 2, 3].every((quarter) => {
    body.move(
      frame,
      distanceM * Math.cos((quarter * Math.PI) / 2),
      distanceM * Math.sin((quarter * Math.PI) / 2),
      moved,
    );
    return !Number.isNaN(bare.heightsAt({ x: moved.subarray(0, 1), y: moved.subarray(1) }, distanceM / 100)[0]);
  });
}

export async function planIllumination(
  config: Values<typeof rasterFields>,
  scene: Scene,
  coverage: GridCoverage,
  times: Omit<Period, 'sky'>,
) {
  const { ground, spacingM } = coverage;
  const sky = await within('from', () => Sky.over(ground.body));
  if (blockSideOf(coverage) < LEAST_BLOCK_SIDE) {
    const mostM = Number((0.004 * radiusOf(ground.body)).toPrecision(1));
    refuse(
      'region',
      `has cells of ${formatNumber(spacingM)} m, too coarse for a horizon; give it a pixel_size of ${formatNumber(mostM)} or less`,
    );
  }
  const farM = Number((FAR_SHARE * radiusOf(ground.body)).toPrecision(1));
  if (!seesFar(coverage, farM))
    scene.warn(
      `${config.path}: the base ends within ${formatNumber(farM / 1000)} km, so no mountain beyond it casts shade; put a wider DEM after it in a "chain"`,
    );

  let light: Illumination | undefined;
  const bandsOver = byBlocks(coverage, (block) => {
    light ??= new Illumination(coverage, { ...times, sky });
    return light.bandsOf(block);
  });
  const moments = times.timesMs.length;
  return planRaster(config, scene, {
    coverage,
    bands: 3,
    bandNames: ['sunlight', 'longest_night_hours', 'earth_in_view'],
    readsGround: false,
    hasVoids: scene.baseGrid !== undefined || sky.planet === 'Earth',
    costNs:
      GROUND_TIMES * ground.costNs(spacingM) +
      Math.min(directionsFor(moments), 4 * moments) * DIRECTION_NS +
      moments * MOMENT_NS,
    valuesOf: (_, tile) => bandsOver(tile),
  });
}
