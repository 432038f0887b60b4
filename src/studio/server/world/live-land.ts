/** The world on screen as a config whose base is a coarse bake of it, with all its unsaved files held in memory. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { erosionKey, type LiveWorld } from '../../../commands/painted/live-world.ts';
import { bakeConfig } from '../../../commands/source.ts';
import type { Pool } from '../../../commands/tasks.ts';
import type { Draft } from '../../../commands/view/draft.ts';
import type { Held } from '../../../commands/view/held-files.ts';
import { setValue } from '../../../core/input/json-patch.ts';
import type { OpenWorld } from './open-world.ts';
import type { Workbench } from './workbench.ts';

interface Solved {
  readonly key: string;
  readonly files: Record<string, Uint8Array>;
  readonly overlay: LiveWorld['overlay'];
}

function draftOf(world: OpenWorld, { files, overlay }: Solved, hasDetail: boolean): Draft {
  const { folder, manifest, overlayLegend } = world;
  const [bake, overlayName] = [join(folder, randomUUID()), `${randomUUID()}.png`];
  const held: Held = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [join(bake, name), bytes]));
  for (const document of world.documents) {
    let text = world.textOf(document);
    // The overlay is the one on screen, even if that is blank.
    if (document === manifest) text = setValue(text, ['planet', 'overlay'], overlay ? overlayName : undefined);
    if (document === overlayLegend) text = setValue(text, ['image'], undefined);
    held[document.path] = new TextEncoder().encode(text);
  }
  if (overlay) held[join(folder, overlayName)] = overlay;
  const { name, text } = bakeConfig(bake, manifest.path, hasDetail).document;
  return { name, text, folder, held };
}

const solving =
  (hasCoast: boolean) =>
  async (pool: Pool, world: LiveWorld): Promise<Solved> => ({
    key: erosionKey(world),
    overlay: world.overlay,
    files: await pool.run('liveLand', { world, hasCoast }),
  });

export class LiveLand {
  private settled: Solved | undefined;

  constructor(private readonly bench: Workbench) {}

  /** Settled land has the outline that a bake will start from. Rough land is that of a small copy of the painting. */
  async draft(mayBeRough: boolean): Promise<{ draft: Draft; isSettled: boolean }> {
    const { bench } = this;
    const isNew = await bench.inTurn((open) => erosionKey(open.live().world) !== this.settled?.key);
    const rough = isNew && mayBeRough && (await bench.roughly(solving(false)));
    if (rough) return { draft: draftOf(bench.world, rough, false), isSettled: false };
    if (isNew || !this.settled) this.settled = await bench.onScreen(solving(true));
    return { draft: draftOf(bench.world, this.settled, true), isSettled: true };
  }
}
