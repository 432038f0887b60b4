import type { JsonDocument } from '../core/input/document.ts';
import { within } from '../core/input/errors.ts';
import type { Files } from '../core/input/files.ts';
import { refuseUnread } from '../core/input/unread.ts';
import { validate } from '../core/input/validate.ts';
import { type Foundation, openFoundation } from '../scene/foundation.ts';
import { withMasterSeed } from '../scene/master-seed.ts';
import { Prepared, type PreparedArrays } from '../scene/prepared.ts';
import { Scene } from '../scene/scene.ts';
import type { Config } from '../scene/schema.ts';
import { checkFeatureCount } from '../terrain/features/source.ts';
import { Inputs } from '../terrain/inputs.ts';
import { configSchema } from './config-schema.ts';
import { OUTPUTS } from './index.ts';
import type { OutputPlan, OutputType } from './output.ts';
import { joinRasters, type RasterPlan } from './raster.ts';

/** A config that has been checked: its scene, and the plans of its outputs. */
export class Project extends Scene {
  private readonly plans = new Map<number, Promise<OutputPlan>>();

  private constructor(
    readonly document: JsonDocument,
    ...scene: [Config, Foundation, Inputs, (message: string) => void, Prepared]
  ) {
    super(...scene);
  }

  static open(
    document: JsonDocument,
    files: Files,
    onWarning: (message: string) => void = () => {},
    prepared?: PreparedArrays,
    foundationOf = openFoundation,
  ): Promise<Project> {
    const said = new Set<string>();
    const warn = (message: string) => {
      if (!said.has(message)) onWarning(message);
      said.add(message);
    };
    return document.locating(async () => {
      const typed = validate(configSchema(), document.value);
      refuseUnread(configSchema(), document.value, typed);
      const config = withMasterSeed(typed);
      const inputs = new Inputs(files);
      const once = new Prepared(prepared);
      const foundation = await foundationOf(config, inputs, warn, once);
      return new Project(document, config, foundation, inputs, warn, once).build();
    });
  }

  /** Checks an output and cuts it into parts. */
  plan(index: number): Promise<OutputPlan> {
    const make = async () => {
      const config = this.config.outputs[index];
      const plan = await (OUTPUTS.find(({ type }) => type === config.type) as OutputType).plan({ ...config }, this);
      for (const [kind, count] of Object.entries(expectedFeatures(plan))) checkFeatureCount(kind, count);
      return plan;
    };
    const plan = this.plans.get(index) ?? this.document.locating(() => within(['outputs', index], make));
    this.plans.set(index, plan);
    return plan;
  }

  /** One plan for outputs that have the same `shareKey`, or for any one output. */
  async planTogether(indices: readonly number[]): Promise<OutputPlan> {
    const plans = await Promise.all(indices.map((index) => this.plan(index)));
    return plans.length === 1 ? plans[0] : joinRasters(plans as RasterPlan[]);
  }
}

/** How many features of each kind an output is expected to cover. */
export function expectedFeatures({ coverage: { ground, window, spacingM } }: OutputPlan): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const source of ground.reliefFeatures)
    counts[source.kind] = (counts[source.kind] ?? 0) + source.expectedCount(window, spacingM);
  return counts;
}
