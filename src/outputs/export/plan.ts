/** An export as an output: its parts are blocks of ground, which its target then encodes. */
import { tileAt, tileCount } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { Spool } from '../../core/input/files.ts';
import type { Project } from '../../scene/project.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import { areaOf, withinWorld } from './area.ts';
import { type Block, blockSideOf, type Heights, makeBlock, SheetReader } from './blocks.ts';
import { planBoulders } from './boulders.ts';
import { kindOf } from './images.ts';
import { INSTRUCTIONS_FILE, instructionsOf, MANIFEST_FILE, manifestOf, VOIDS_FILE } from './manifest.ts';
import { type WorldOverlay, writeOverlay } from './overlay.ts';
import type { Request } from './request.ts';
import { type Sheet, wholeOf, windowUnder } from './sheet.ts';
import { type Source, sourceOf } from './source.ts';
import { planTarget } from './targets/index.ts';
import type { TargetPlan } from './targets/target.ts';
import { type Desk, type Step, Writer } from './writer.ts';

/** A block's heights and planes, and the strips that are encoded from it. */
const SAMPLE_BYTES = 60;

/** Refuses now what would otherwise fail part way. */
function checkFeatures(source: Source, { sheets, boulders }: TargetPlan): void {
  const sheet = sheets[sheets.length - 1];
  for (const features of source.ground.features)
    checkFeatureCount(features.kind, features.expectedCount(windowUnder(source.body, sheet), sheet.spacingM));
  if (boulders) planBoulders(source, { sheet, format: boulders });
}

function heightsOf(blocks: readonly Block[], voids: number, { voidHeightM }: Request): Heights {
  const leastM = blocks.reduce((least, block) => Math.min(least, block.lowestM), Infinity);
  const mostM = blocks.reduce((most, block) => Math.max(most, block.highestM), -Infinity);
  if (leastM === Infinity) throw new InputError('there is no data anywhere in this region; check --centre');
  const voidM = voidHeightM ?? leastM;
  const held = [leastM, mostM, ...(voids > 0 ? [voidM] : [])];
  const [lowestM, highestM] = [Math.min(...held), Math.max(...held)];
  return { lowestM, highestM: highestM > lowestM ? highestM : lowestM + 1, voidM };
}

export async function planExport(project: Project, asked: Request) {
  // Every other target writes boulder models beside its heights.
  const source = await sourceOf(project, asked.target === 'terrarium');
  const request = withinWorld(project, asked);
  const target = planTarget(areaOf(source, request), request);
  const { sheets, wants } = target;
  const blocksOf = (sheet: Sheet) => tileCount(sheet.grid, blockSideOf(sheet));
  const places = sheets.flatMap((sheet) => Array.from({ length: blocksOf(sheet) }, (_, index) => ({ sheet, index })));
  const overSheets = (each: (spacingM: number) => number) =>
    sheets.reduce((sum, { grid, spacingM }) => sum + grid.width * grid.height * each(spacingM), 0);
  const [groundNs, writingNs] = [overSheets((m) => source.costNs(m, wants)), overSheets(() => target.writingNs)];

  function part(at: number, spool: Spool): Block {
    const { sheet, index } = places[at];
    return makeBlock(
      tileAt(sheet.grid, blockSideOf(sheet), index),
      (tile) => source.patchOf(sheet, tile, wants),
      spool,
    );
  }

  function step(input: Step, spool: Spool): unknown {
    if ('boulders' in input) return planBoulders(source, input.boulders).part(input.part, spool);
    const reader = new SheetReader(input.stored, spool);
    return 'strip' in input ? kindOf(input.strip).encode(reader, input.strip) : target.encode?.(reader, input.chunk);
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
    const heights = heightsOf(blocks, voids, request);
    const stored = sheets.map((sheet) => ({ sheet, heights, blocks: blocks.splice(0, blocksOf(sheet)) }));
    const writer = new Writer(source, stored, desk, (share) => desk.advance(request.target, share * writingNs));
    const outcome = await target.write(writer);
    if (voids > 0) {
      const hasHoles = target.encode && request.voidHeightM === null;
      const fate = hasHoles ? 'are holes in the mesh' : `lie at ${formatNumber(heights.voidM)} m`;
      desk.warn(`${formatNumber(voids)} samples have no data, and ${fate}`);
      if (wants.masks) await writer.images([{ kind: 'voids', name: VOIDS_FILE, tile: wholeOf(sheets[0]) }], 0);
    }
    const isMarked = overlay && wants.masks && sheets[0].projection === 'none';
    const marks = isMarked ? await writeOverlay(writer, overlay, outcome.originHeightM ?? 0) : [];
    const manifest = { ...manifestOf(name, request, writer, { voids, weights }, outcome), overlay: marks };
    const instructions = instructionsOf(manifest, outcome);
    writer.write(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`);
    writer.write(INSTRUCTIONS_FILE, instructions);
    return { ...manifest, instructions };
  }

  return {
    partCount: places.length,
    costNs: groundNs + writingNs,
    bytesPerPart: SAMPLE_BYTES * blockSideOf(sheets[sheets.length - 1]) ** 2,
    warnings: target.warnings,
    check: () => checkFeatures(source, target),
    part,
    step,
    write,
  };
}
