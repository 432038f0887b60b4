import { type Grid, type Window, windowOf } from '../core/geometry/grid.ts';
import type { JsonDocument } from '../core/input/document.ts';
import { within } from '../core/input/errors.ts';
import type { Files } from '../core/input/files.ts';
import { refuseUnread } from '../core/input/unread.ts';
import { validate } from '../core/input/validate.ts';
import type { Crs } from '../formats/geotiff/crs.ts';
import { withModelsAsRelief } from '../layers/boulders/thresholds.ts';
import { createLayer, isRegistered } from '../layers/index.ts';
import { OUTPUTS } from '../outputs/index.ts';
import type { OutputPlan, OutputType, Scene } from '../outputs/output.ts';
import { joinRasters, type RasterPlan } from '../outputs/raster.ts';
import { Surface } from '../surface/surface.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { checkFeatureCount } from '../terrain/features/source.ts';
import { Ground } from '../terrain/ground.ts';
import { Inputs } from '../terrain/inputs.ts';
import type { LayerConfig, LayerContext } from '../terrain/layer.ts';
import { gridOf } from '../terrain/region.ts';
import type { Bake } from './bake/open.ts';
import { type Foundation, openFoundation, type Step } from './foundation.ts';
import { withMasterSeed } from './master-seed.ts';
import { Prepared, type PreparedArrays } from './prepared.ts';
import { type Config, configSchema } from './schema.ts';

/** Until a layer reads the site, stacks for all sites are the same, and share what they prepare. */
interface StackSoFar {
  readonly site: Window | undefined;
  readsSite: boolean;
  /** Its layers are not the config's own. */
  readonly isAltered: boolean;
  jobs: number;
  reads: number;
}

/** A config that has been checked, with its files open and its layers built. */
export class Project implements Scene {
  readonly body: Body;
  readonly crs: Crs | undefined;
  readonly baseGrid: Grid | undefined;
  readonly bake: Bake | undefined;
  /** The stack for queries that belong to no output, bare of boulder models. */
  ground: Ground;
  /** Of that ground, once the project is open. */
  surface!: Surface;
  /** Such layers exist only on the thread that registered them. */
  hasRegisteredLayers = false;
  private readonly steps: readonly Step[];
  private dependsOnSite = false;
  private readonly sites = new Map<string, Promise<Ground>>();
  private readonly surfaces = new Map<Ground, Promise<Surface>>();
  private readonly plans = new Map<number, Promise<OutputPlan>>();

  private constructor(
    readonly document: JsonDocument,
    readonly config: Config,
    private readonly foundation: Foundation,
    readonly inputs: Inputs,
    readonly warn: (message: string) => void,
    readonly prepared: Prepared,
  ) {
    const { body, crs, base, bake, first = [], last = [] } = foundation;
    this.body = body;
    this.crs = crs;
    this.bake = bake;
    this.baseGrid = base?.grid;
    const own = config.layers.map((layer, index) => ({ type: layer.type, path: ['layers', index], layer }));
    this.steps = [...first, ...own, ...last];
    this.ground = new Ground(body, base);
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
      const foundation = await foundationOf(config, inputs, warn);
      const project = new Project(document, config, foundation, inputs, warn, new Prepared(prepared));
      project.ground = await project.stack(project.mainWindow());
      project.surface = await project.surfaceOf(project.ground);
      return project;
    });
  }

  mainGrid(): Grid | undefined {
    const index = this.config.outputs.findIndex(({ region }) => region);
    const region = this.config.outputs[index]?.region;
    return region ? within(['outputs', index, 'region'], () => gridOf(region, this.body)) : this.baseGrid;
  }

  private mainWindow(): Window | undefined {
    const grid = this.mainGrid();
    return grid ? windowOf(grid) : this.body.whole;
  }

  groundOver(window: Window): Promise<Ground> {
    const carriesModels = this.config.outputs.some(({ type }) => type === 'boulder_models' || type === 'boulder_list');
    return carriesModels ? this.bareGroundOver(window) : this.groundToDraw(window);
  }

  private async bareGroundOver(window: Window | undefined): Promise<Ground> {
    const key = JSON.stringify(window);
    if (!this.dependsOnSite || key === JSON.stringify(this.mainWindow())) return this.ground;
    const ground = this.sites.get(key) ?? this.stack(window);
    this.sites.set(key, ground);
    return ground;
  }

  async groundToDraw(window = this.mainWindow()): Promise<Ground> {
    const isDrawn = (step: Step) => 'make' in step || withModelsAsRelief(step.layer) === step.layer;
    if (this.steps.every(isDrawn)) return this.bareGroundOver(window);
    const key = JSON.stringify(['drawn', this.dependsOnSite && window]);
    const ground = this.sites.get(key) ?? this.stack(window, withModelsAsRelief);
    this.sites.set(key, ground);
    return ground;
  }

  surfaceOf(ground: Ground): Promise<Surface> {
    const { body, inputs, warn } = this;
    const config = {
      ...this.config,
      surface: this.config.surface ?? (this.bake?.world ?? this.bake?.meta)?.manifest.surface ?? null,
    };
    const surface = this.surfaces.get(ground) ?? Surface.open(config, { body, inputs, warn, ground });
    this.surfaces.set(ground, surface);
    return surface;
  }

  private async stack(site: Window | undefined, alter?: (layer: LayerConfig) => LayerConfig): Promise<Ground> {
    let ground = new Ground(this.body, this.foundation.base);
    const built = { site, readsSite: false, isAltered: alter !== undefined, jobs: 0, reads: 0 };
    for (const step of this.steps) {
      const { type, path, locating = (work) => work() } = step;
      const context = this.contextOver(ground, built, step.inputs);
      const make = async () => {
        if ('make' in step) return step.make(context);
        const layer = await context.createLayer(alter?.(step.layer) ?? step.layer);
        return this.foundation.fit?.(layer, type) ?? layer;
      };
      const layer = await locating(() => within(path, make));
      ground = ground.with(Object.assign(layer, { origin: { type, path, file: step.file } }));
    }
    return ground.alongRays();
  }

  private contextOver(beneath: Ground, built: StackSoFar, inputs = this.inputs): LayerContext {
    const context: LayerContext = {
      body: this.body,
      beneath,
      inputs,
      warn: this.warn,
      site: () => {
        this.dependsOnSite = true;
        built.readsSite = true;
        return built.site;
      },
      once: (costNs, build) =>
        this.prepared.add(
          JSON.stringify([built.jobs++, built.isAltered, built.readsSite && built.site]),
          costNs,
          build,
        ),
      readOnce: (read) => this.prepared.read(`input ${built.reads++}`, read),
      createLayer: async (config: LayerConfig) => {
        this.hasRegisteredLayers ||= isRegistered(config.type);
        return createLayer(config, context);
      },
    };
    return context;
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
  for (const source of ground.features)
    counts[source.kind] = (counts[source.kind] ?? 0) + source.expectedCount(window, spacingM);
  return counts;
}
