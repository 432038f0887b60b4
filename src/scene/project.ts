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
import { Albedo } from '../surface/albedo/index.ts';
import { Materials } from '../surface/materials.ts';
import type { Surface } from '../surface/surface.ts';
import { type Base, createBase } from '../terrain/base.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { checkFeatureCount } from '../terrain/features/source.ts';
import { Ground } from '../terrain/ground.ts';
import { Inputs } from '../terrain/inputs.ts';
import type { LayerConfig, LayerContext } from '../terrain/layer.ts';
import { openPlace } from '../terrain/place/place.ts';
import { gridOf } from '../terrain/region.ts';
import { Prepared, type PreparedArrays } from './prepared.ts';
import { type Config, configSchema } from './schema.ts';

/** Until a layer reads the site, stacks for all sites are the same, and share what they prepare. */
interface StackSoFar {
  readonly site: Window | undefined;
  readsSite: boolean;
  /** Its layers are not the config's own. */
  readonly isAltered: boolean;
  jobs: number;
}

/** The body and the base: all that lies under the layers. */
export async function openFoundation(config: Config, inputs: Inputs, warn: (message: string) => void) {
  const { body, crs, checkRadius, over } = await openPlace(config, inputs, warn);
  const base = await within('base', async () =>
    config.base ? createBase(config.base, { body, inputs, warn, checkRadius }) : undefined,
  );
  return { body, crs, base: over ? over(base) : base };
}

/** A config that has been checked, with its files open and its layers built. */
export class Project implements Scene {
  readonly baseGrid: Grid | undefined;
  /** The stack for queries that belong to no output, bare of boulder models. */
  ground: Ground;
  /** Such layers exist only on the thread that registered them. */
  hasRegisteredLayers = false;
  private dependsOnSite = false;
  private readonly sites = new Map<string, Promise<Ground>>();
  private readonly surfaces = new Map<Ground, Promise<Surface>>();
  private readonly plans = new Map<number, Promise<OutputPlan>>();

  private constructor(
    readonly document: JsonDocument,
    readonly config: Config,
    readonly body: Body,
    readonly crs: Crs | undefined,
    private readonly base: Base | undefined,
    private readonly inputs: Inputs,
    readonly warn: (message: string) => void,
    readonly prepared: Prepared,
  ) {
    this.baseGrid = base?.grid;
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
      const config = validate(configSchema(), document.value);
      refuseUnread(configSchema(), document.value, config);
      const inputs = new Inputs(files);
      const { body, crs, base } = await foundationOf(config, inputs, warn);
      const project = new Project(document, config, body, crs, base, inputs, warn, new Prepared(prepared));
      project.ground = await project.stack(project.mainWindow());
      await project.surfaceOf(project.ground);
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
    const layers = this.config.layers.map(withModelsAsRelief);
    if (layers.every((layer, index) => layer === this.config.layers[index])) return this.bareGroundOver(window);
    const key = JSON.stringify(['drawn', this.dependsOnSite && window]);
    const ground = this.sites.get(key) ?? this.stack(window, layers);
    this.sites.set(key, ground);
    return ground;
  }

  surfaceOf(ground: Ground): Promise<Surface> {
    const { body, inputs, warn } = this;
    const { albedo, materials } = this.config;
    const make = async () => ({
      ground,
      albedo: albedo ? await within('albedo', () => Albedo.create(albedo, { body, inputs, warn, ground })) : undefined,
      materials: materials ? within('materials', () => new Materials(materials, ground)) : undefined,
    });
    const surface = this.surfaces.get(ground) ?? make();
    this.surfaces.set(ground, surface);
    return surface;
  }

  private async stack(site: Window | undefined, layers: readonly LayerConfig[] = this.config.layers): Promise<Ground> {
    let ground = new Ground(this.body, this.base);
    const built = { site, readsSite: false, isAltered: layers !== this.config.layers, jobs: 0 };
    for (const [index, config] of layers.entries()) {
      const context = this.contextOver(ground, built);
      ground = ground.with(await within(['layers', index], () => context.createLayer(config)));
    }
    return ground.alongRays();
  }

  private contextOver(beneath: Ground, built: StackSoFar): LayerContext {
    const context: LayerContext = {
      body: this.body,
      beneath,
      inputs: this.inputs,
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
