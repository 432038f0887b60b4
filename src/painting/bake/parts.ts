/** Every function that a bake shares out among threads, by the name that it travels under. */
export { layerTile } from '../../processes/beds/index.ts';
export { layBars, markLand, shapeTile } from '../../processes/coast/index.ts';
export { surveyCoast } from '../../processes/coast/survey.ts';
export { crossTile, drainPits, gatherTile, openPits } from '../../processes/drainage/index.ts';
export { linkRivers } from '../../processes/drainage/river-graph.ts';
export { pause } from '../../processes/erosion/march.ts';
export { refineTile } from '../../processes/erosion/refine.ts';
export { carveTile } from '../../processes/ice/index.ts';
export { liftTile, shiftTile, topsOfTile } from '../../processes/retarget/index.ts';
export { weighTile } from '../../processes/sediment/budget.ts';
export { fillTile } from '../../processes/sediment/fill.ts';
export { planFloors } from '../../processes/sediment/floors.ts';
export { layTile, readUplift } from '../../processes/sediment/index.ts';
export { screeTile } from '../../processes/sediment/scree.ts';
export { measureHeads, measureTile } from '../../processes/statistics/index.ts';
export { buildTile } from '../../processes/volcanoes/index.ts';
export { projectTiles } from './regions.ts';
export { riverFeatures } from './rivers.ts';
