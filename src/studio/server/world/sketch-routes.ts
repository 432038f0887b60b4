/** A draft of marks for the painting as it is on screen. */
import { randomInt } from 'node:crypto';
import { basename } from 'node:path';
import { Hono } from 'hono';
import { generateOverlay } from '../../../commands/painted/overlay.ts';
import { draftLines } from '../../../painting/overlay/words.ts';
import { DRAFT_ALPHA, RunList, type Runs, scanRuns, wordOf } from '../../shared/pixels.ts';
import { deny, sendBytes } from '../faults.ts';
import type { Jobs, Running } from '../jobs.ts';
import { withoutDraft } from './open-sheet.ts';
import type { Workbench } from './workbench.ts';

const SEEDS = 1e6;

export function sketchRoutes(bench: Workbench, jobs: Jobs): Hono {
  let marks: Runs | undefined;

  async function draftMarks(running: Running): Promise<string[]> {
    const plan = await bench.plan(withoutDraft);
    const { folder } = bench.world;
    const { draft, report } = await generateOverlay(plan, { ...running, folder, seed: randomInt(SEEDS) });
    const words = plan.overlayLegend?.marks.map(({ rgb }) => wordOf(rgb, DRAFT_ALPHA)) ?? [];
    const list = new RunList();
    scanRuns(draft, (start, count, mark) => mark > 0 && list.add(start, count, words[mark - 1]));
    marks = list.runs;
    const passedOver = report.ignored_bakes.slice(0, 1).map((bake) => `Not ${basename(bake.folder)}: ${bake.reason}`);
    return [
      ...draftLines({ ...report, bake: report.bake && basename(report.bake) }),
      ...(report.bake ? [] : passedOver),
    ];
  }

  return new Hono()
    .post('/marks', (context) => context.json(jobs.start('draft of marks', draftMarks)))
    .get('/marks', (context) => {
      const { buffer } = marks ?? deny(404, 'no marks have been generated');
      return sendBytes(context, new Uint8Array(buffer), 'application/octet-stream');
    });
}
