import { refuse } from '../../core/input/errors.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer } from '../../terrain/layer.ts';

/** The stack's top-level layers of one kind: the one that a field counts to, or else all. */
export function chosenLayers<Kind extends Layer>(
  ground: Ground,
  kind: abstract new (...args: never[]) => Kind,
  noun: 'crater' | 'boulder',
  index: number | null,
): Kind[] {
  const all = ground.layers.filter((layer): layer is Kind => layer instanceof kind);
  if (all.length === 0)
    refuse([], `needs a ${noun}s layer with no mask at the top level of "layers", and there is none`);
  if (index === null) return all;
  if (index >= all.length)
    refuse(
      `${noun}_layer`,
      `counts the top-level ${noun}s layers from 0, so must be below ${all.length}, not ${index}`,
    );
  return [all[index]];
}
