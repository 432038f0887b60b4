import type { FieldPath } from '../core/input/errors.ts';
import type { Inputs } from '../terrain/inputs.ts';
import type { Layer, LayerConfig, LayerContext } from '../terrain/layer.ts';

/** A layer to be built, and where it was asked for. */
export type Step = {
  readonly type: string;
  readonly path: FieldPath;
  /** For a step that is not the config's: its file, and what adds that and the line to a refusal. */
  readonly file?: string;
  readonly locating?: <Result>(work: () => Result) => Result;
  /** The files that it names, if their paths do not start at the config. */
  readonly inputs?: Inputs;
} & ({ readonly layer: LayerConfig } | { make(context: LayerContext): Layer | Promise<Layer> });
