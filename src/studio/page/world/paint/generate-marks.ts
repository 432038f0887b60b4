import { signal } from '@preact/signals';
import { isOpaque } from '../../../../painting/picture/colours.ts';
import { BLANK, forEachRun, isDraft, scanRuns } from '../../../shared/pixels.ts';
import { say } from '../../ui/status.tsx';
import { runsAt } from '../sheet/sheet.ts';
import type { World } from '../world.ts';

/** What the last draft said of itself. */
export const draftReport = signal<string[]>([]);

/** Puts a new draft of marks in place of the last, as one step. What was painted, even meanwhile, stays. */
export async function generateMarks(world: World): Promise<void> {
  const lines = await world.run<string[]>('marks');
  if (!lines) return;
  const draft = await runsAt('world/marks');
  const { overlay } = world.sheets;
  const { words } = overlay.pixels;
  world.history.together(() => {
    overlay.change((paint) => scanRuns(words, (start, count, word) => isDraft(word) && paint(start, count, BLANK)));
    overlay.change((paint) =>
      forEachRun(draft, (from, length, mark) =>
        scanRuns(words, (start, count, word) => isOpaque(word) || paint(start, count, mark), from, from + length),
      ),
    );
  });
  draftReport.value = lines;
  say('Marks generated. Press again for another draft, or undo for the last');
}
