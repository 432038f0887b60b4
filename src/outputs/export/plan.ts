/** An export as an output: its parts are blocks of ground, which its target then encodes. */

import { emptyCaches, withLessCache } from '../../core/cache.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { Spool } from '../../core/input/files.ts';
import type { WorldOverlay } from '../../scene/bake/overlay.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import type { Project } from '../project.ts';
import { areaOf, withinWorld } from './area.ts';
import { type Block, blockSideOf, blockTilesOf, type Heights, SheetReader } from './blocks.ts';
import { planBoulders } from './boulders.ts';
import { makeBlock } from './make-block.ts';
import { INSTRUCTIONS_FILE, instructionsOf, MANIFEST_FILE, manifestOf, VOIDS_FILE } from './manifest.ts';
import { writeMaps } from './maps.ts';
import { writeOverlay } from './overlay.ts';
import { plantStep, writePlants } from './plant-files.ts';
import { checkPlants, plantsOf, speciesOf } from './plants.ts';
import type { Request } from './request.ts';
import { writeRoads } from './roads.ts';
import { settingOf } from './setting.ts';
import { wholeOf, windowUnder } from './sheet.ts';
import { type Source, sourceOf } from './source.ts';
import { planTarget } from './targets/index.ts';
import { scenesOf, type TargetPlan } from './targets/target.ts';
import { WATER_STEPS, writeWater } from './water.ts';
import { type Desk, type Step, type StepCall, WRITER_STEPS, Writer } from './writer.ts';

/** A block's heights and planes, and the strips that are encoded from it. */
const SAMPLE_BYTES = 60;
/** To encode a sample of one image. */
const IMAGE_NS = 25;

/** Refuses now what would otherwise fail part way. */
function checkFeatures(source: Source, { sheets, models }: TargetPlan): void {
  const sheet = sheets[sheets.length - 1];
  for (const features of source.ground.reliefFeatures)
    checkFeatureCount(features.kind, features.expectedCount(windowUnder(source.body, sheet), sheet.spacingM));
  if (models) planBoulders(source, { sheet, format: models });
}

/** The true heights. */
function heightsOf(blocks: readonly Block[], voids: number, { voidHeightM }: Request): Heights {
  const leastM = blocks.reduce((least, block) => Math.min(least, block.lowestM), Infinity);
  const mostM = blocks.reduce((most, block) => Math.max(most, block.highestM), -Infinity);
  if (leastM === Infinity) throw new InputError('there is no data anywhere in this region; check --centre');
  const voidM = voidHeightM ?? leastM;
  const held = [leastM, mostM, ...(voids > 0 ? [voidM] : [])];
  const [lowestM, highestM] = [Math.min(...held), Math.max(...held)];
  return { zeroM: 0, lowestM, highestM: highestM > lowestM ? highestM : lowestM + 1, voidM };
}

const countedFrom = (zeroM: number, { lowestM, highestM, voidM }: Heights): Heights => ({
  zeroM,
  lowestM: lowestM - zeroM,
  highestM: highestM - zeroM,
  voidM: voidM - zeroM,
});

export async function planExport(project: Project, asked: Request) {
  // Every other target writes boulder models beside its heights.
  const source = await sourceOf(project, asked.target === 'terrarium' || asked.target === 'cesium');
  const request = withinWorld(project, asked);
  const target = planTarget(areaOf(source, request), request);
  const { sheets, reads, models } = target;
  const setting = await settingOf(project, sheets[0].origin, request);
  const isDressed = reads.length > 0;
  const pictured = isDressed && request.maps ? source.maps : [];
  const maps = source.maps.filter((name) => reads.includes(name) || pictured.includes(name));
  const places = sheets.flatMap((sheet) => blockTilesOf(sheet).map((block) => ({ sheet, block })));
  const overSheets = (each: (spacingM: number) => number) =>
    sheets.reduce((sum, { grid, spacingM }) => sum + grid.width * grid.height * each(spacingM), 0);
  const images = isDressed ? 1 + source.layers.length + pictured.length + source.classes.length : 1;
  const plants = request.plants && speciesOf(source).length > 0 ? target.plants : undefined;
  const groundNs = overSheets((spacingM) => source.costNs(spacingM, maps));
  const stepNs = IMAGE_NS + target.writingNs / images;
  const steps: Step[] = [...WRITER_STEPS, ...WATER_STEPS, plantStep, ...(target.steps ?? [])];

  let hasMadeGround = false;

  function part(at: number, spool: Spool): Block {
    hasMadeGround = true;
    const { sheet, block } = places[at];
    return withLessCache(SAMPLE_BYTES * block.width * block.height, () =>
      makeBlock(source, sheet, block, maps, plants && (() => plantsOf(source, sheet, block)), spool),
    );
  }

  function step({ name, stored, input }: StepCall, spool: Spool) {
    // Steps that read blocks evaluate no ground.
    if (hasMadeGround && Object.keys(stored.blocks).length > 0) {
      emptyCaches();
      hasMadeGround = false;
    }
    return steps
      .find((each) => each.name === name)
      ?.run({ source, reader: new SheetReader(stored, spool), spool }, input as never);
  }

  /** `name` is what the manifest calls the source. */
  async function write(parts: AsyncIterable<Block>, desk: Desk, name: string, overlay?: WorldOverlay) {
    const blocks: Block[] = [];
    for await (const block of parts) {
      blocks.push(block);
      desk.advance('ground', groundNs / places.length);
    }
    const voids = blocks.reduce((sum, block) => sum + block.voids, 0);
    const weights = blocks[0].weights.map((_, layer) => blocks.reduce((sum, block) => sum + block.weights[layer], 0));
    const bySheet = sheets.map((sheet) => ({ sheet, blocks: blocks.filter((_, at) => places[at].sheet === sheet) }));
    const writerOf = (heights: Heights) =>
      new Writer(
        source,
        bySheet.map((each) => ({ ...each, heights })),
        desk,
        setting,
        (samples) => desk.advance(request.target, samples * stepNs),
      );
    const heights = heightsOf(blocks, voids, request);
    const zeroM =
      request.zero === 'ground'
        ? writerOf(heights).heightAt([0, 0])
        : { datum: 0, lowest: heights.lowestM }[request.zero];
    const writer = writerOf(countedFrom(zeroM, heights));
    if (setting.guess && models && models !== 'gltf')
      desk.warn(`gravity is ${setting.gravityMPerS2} m/s², ${setting.guess}; give --gravity for the true one`);

    const water = isDressed
      ? await writeWater(writer, models === 'gltf' || models === 'usd' ? models : undefined)
      : null;
    writer.waterMesh = water?.mesh ?? null;
    if (plants?.form) await writePlants(writer, plants.form);
    const outcome = await target.write(writer);
    if (voids > 0) {
      const fate = target.hasHoles ? 'are holes in the mesh' : `lie at ${formatNumber(heights.voidM)} m`;
      desk.warn(`${formatNumber(voids)} samples have no data, and ${fate}`);
      if (isDressed) await writer.images([{ kind: 'voids', name: VOIDS_FILE, tile: wholeOf(sheets[0]) }]);
    }
    const manifest = manifestOf(name, request, writer, { voids, weights }, outcome, {
      ...(await writeMaps(writer, pictured, target.tiles)),
      water,
      roads: isDressed ? writeRoads(writer) : null,
      scenes: models === 'gltf' ? scenesOf(writer) : [],
      overlay: overlay && isDressed && sheets[0].projection === 'none' ? await writeOverlay(writer, overlay) : [],
    });
    const instructions = instructionsOf(manifest, outcome);
    writer.write(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`);
    writer.write(INSTRUCTIONS_FILE, instructions);
    return { ...manifest, instructions };
  }

  return {
    partCount: places.length,
    costNs: groundNs + overSheets(() => images * stepNs),
    bytesPerPart: SAMPLE_BYTES * blockSideOf(sheets[sheets.length - 1]) ** 2,
    warnings: target.warnings,
    check() {
      if (plants) checkPlants(source, sheets[0], request.target, plants);
      checkFeatures(source, target);
    },
    part,
    step,
    write,
  };
}
