import { type Grid, type Window, windowOf } from '../core/geometry/grid.ts';
import { within } from '../core/input/errors.ts';
import type { Crs } from '../formats/geotiff/crs.ts';
import { withModelsAsRelief } from '../layers/boulders/thresholds.ts';
import { createLayer, isRegistered } from '../layers/index.ts';
import { Surface, SurfaceBatch } from '../surface/surface.ts';
import type { Body } from '../terrain/bodies/body.ts';
import { Ground } from '../terrain/ground.ts';
import type { Inputs } from '../terrain/inputs.ts';
import type { LayerConfig, LayerContext } from '../terrain/layer.ts';
import { gridOf } from '../terrain/region.ts';
import type { Bake } from './bake/open.ts';
import { type Foundation, stepsOf } from './foundation.ts';
import type { Prepared } from './prepared.ts';
import type { Config } from './schema.ts';
import type { Step } from './step.ts';

/** Until a layer reads the site, stacks for all sites are the same, and share what they prepare. */
interface StackSoFar {
  readonly site: Window | undefined;
  readsSite: boolean;
  /** Its layers are not the config's own. */
  readonly isAltered: boolean;
  jobs: number;
  reads: number;
  /** Of the finished stack. */
  surface?: Surface;
}

/** What any source opens into, and what outputs are made from: a body, a base, layers, water and a surface. */
export class Scene {
  readonly body: Body;
  /** Of the surface coordinates: the site's, the base's, or that of a sphere of the body's mean radius. */
  readonly crs: Crs | undefined;
  readonly baseGrid: Grid | undefined;
  /** There is one if the base is a painted world. */
  readonly bake: Bake | undefined;
  /** The stack for queries that belong to no output, bare of boulder models. */
  ground: Ground;
  /** Of that ground, once it is built. */
  surface!: Surface;
  /** Such layers exist only on the thread that registered them. */
  hasRegisteredLayers = false;
  private readonly steps: readonly Step[];
  private dependsOnSite = false;
  private readonly sites = new Map<string, Promise<Ground>>();
  private readonly surfaces = new Map<Ground, Promise<Surface>>();

  protected constructor(
    readonly config: Config,
    private readonly foundation: Foundation,
    readonly inputs: Inputs,
    readonly warn: (message: string) => void,
    readonly prepared: Prepared,
  ) {
    const { body, crs, base, bake } = foundation;
    this.body = body;
    this.crs = crs;
    this.bake = bake;
    this.baseGrid = base?.grid;
    const own = config.layers.map((layer, index) => ({ type: layer.type, path: ['layers', index], layer }));
    this.steps = stepsOf(foundation, own);
    this.ground = new Ground(body, base);
  }

  protected async build(): Promise<this> {
    this.ground = await this.stack(this.mainWindow());
    this.surface = await this.surfaceOf(this.ground);
    return this;
  }

  /** The first region among the outputs, or else the base's grid. */
  mainGrid(): Grid | undefined {
    const index = this.config.outputs.findIndex(({ region }) => region);
    const region = this.config.outputs[index]?.region;
    return region ? within(['outputs', index, 'region'], () => gridOf(region, this.body)) : this.baseGrid;
  }

  private mainWindow(): Window | undefined {
    const grid = this.mainGrid();
    return grid ? windowOf(grid) : this.body.whole;
  }

  /** The whole stack, for an output over this extent. Boulder models are in its heights unless an output carries them. */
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

  /** The same with boulder models always in the heights, as a picture needs. */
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
    const built: StackSoFar = { site, readsSite: false, isAltered: alter !== undefined, jobs: 0, reads: 0 };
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
    built.surface = await this.surfaceOf(ground.alongRays());
    return built.surface.ground;
  }

  private contextOver(beneath: Ground, built: StackSoFar, inputs = this.inputs): LayerContext {
    const context: LayerContext = {
      body: this.body,
      beneath,
      inputs,
      isViewed: this.foundation.isViewed,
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
      habitat: (samples, width) => new SurfaceBatch(built.surface as Surface, samples, { width }),
      createLayer: async (config: LayerConfig) => {
        this.hasRegisteredLayers ||= isRegistered(config.type);
        return createLayer(config, context);
      },
    };
    return context;
  }
}
