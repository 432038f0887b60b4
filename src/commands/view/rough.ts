import { setValue } from '../../core/input/json-patch.ts';
import { latticeOver } from '../../layers/valleys/extent.ts';
import type { Project } from '../../outputs/project.ts';
import { gridOf, type Region } from '../../terrain/region.ts';
import type { Draft } from './draft.ts';

/** So many are drained in a few hundredths of a second. */
const ROUGH_NODES = 6000;

/** The same ground with its rivers routed on a coarse lattice, if they are on a fine one. It shows an edit at once. */
export function roughDraft(draft: Draft, { config, body, baseGrid }: Project): Draft | undefined {
  let { text } = draft;
  for (const [index, layer] of config.layers.entries()) {
    if (layer.type !== 'valleys') continue;
    const { region, cell_size } = layer as typeof layer & { region: Region | null; cell_size: number | null };
    const { cellM, nodeCount } = latticeOver(body, region ? gridOf(region, body) : baseGrid, cell_size);
    if (nodeCount > 2 * ROUGH_NODES)
      text = setValue(text, ['layers', index, 'cell_size'], cellM * Math.sqrt(nodeCount / ROUGH_NODES));
  }
  return text === draft.text ? undefined : { ...draft, text };
}
