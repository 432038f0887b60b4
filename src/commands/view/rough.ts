import { setValue } from '../../core/input/json-patch.ts';
import type { ExposureConfig } from '../../layers/shared/exposure.ts';
import { latticeOver } from '../../layers/valleys/extent.ts';
import type { Project } from '../../outputs/project.ts';
import type { LayerConfig } from '../../terrain/layer.ts';
import { gridOf, type Region } from '../../terrain/region.ts';
import type { Draft } from './draft.ts';

/** So many are drained in a few hundredths of a second. */
const ROUGH_NODES = 4000;
/** Exposure still has its pattern when it sees the ground at this share of its reach. */
const ROUGH_REACH = 1 / 4;

/** The fields of the layers that are slow however few the samples. */
interface Slow extends LayerConfig {
  readonly region?: Region | null;
  readonly cell_size?: number | null;
  readonly exposure?: ExposureConfig | null;
  readonly exposure_spacing?: number;
}

/** The same ground with coarser lattices for its rivers and its exposure, if any is fine. It shows an edit at once. */
export function roughDraft(draft: Draft, { config, body, baseGrid }: Project): Draft | undefined {
  let { text } = draft;
  for (const [index, layer] of (config.layers as Slow[]).entries()) {
    const { type, region, cell_size = null, exposure, exposure_spacing = Infinity } = layer;
    const set = (key: string, value: number) => setValue(text, ['layers', index, key], value);
    if (exposure && ROUGH_REACH * exposure.reach > 4 * exposure_spacing)
      text = set('exposure_spacing', ROUGH_REACH * exposure.reach);
    if (type !== 'valleys') continue;
    const { cellM, nodeCount } = latticeOver(body, region ? gridOf(region, body) : baseGrid, cell_size);
    if (nodeCount > 2 * ROUGH_NODES) text = set('cell_size', cellM * Math.sqrt(nodeCount / ROUGH_NODES));
  }
  return text === draft.text ? undefined : { ...draft, text };
}
