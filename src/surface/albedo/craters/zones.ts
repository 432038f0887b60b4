import { within } from '../../../core/input/errors.ts';
import { mix, mixWide, stream, uniform } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { Drawn } from '../../../layers/shared/drawn.ts';
import type { Ground } from '../../../terrain/ground.ts';
import { raggedShare, type Stamp, softEdge } from '../stamp.ts';
import type { BrightCrater } from './bright-craters.ts';
import { JetShadows } from './jet-shadows.ts';
import type { Texture } from './texture.ts';
import type { ZoneConfig, ZonesConfig } from './zone-schema.ts';

const NAMES = ['proximal_high', 'proximal_low', 'distal_high', 'distal_low'] as const;

interface Kind {
  readonly name: (typeof NAMES)[number];
  readonly config: ZoneConfig;
  readonly change: Drawn;
  readonly scale: Drawn;
  readonly start: number;
}

/** One zone of one crater. */
interface Zone {
  readonly kind: Kind;
  readonly reachM: number;
  readonly change: number;
  readonly strength: number;
  readonly hash: number;
}

const isDistal = ({ kind }: Zone) => kind.name.startsWith('distal');
const plainReachM = ({ coefficient, exponent }: ZoneConfig, diameterM: number) =>
  coefficient * power(diameterM, exponent);

/** Filled, ragged discs about a crater, each of which hides those after it: Δ = W Σ cᵢ Δᵢ Π (1 − cⱼ), j < i. */
export class Zones {
  private readonly kinds: Kind[];
  private readonly shadows: JetShadows | undefined;

  constructor(
    private readonly config: ZonesConfig,
    private readonly fadeExponent: number,
    private readonly texture: Texture,
    ground: Ground,
  ) {
    this.kinds = NAMES.map((name) => ({
      name,
      config: config[name],
      change: within([name, 'change'], () => new Drawn(config[name].change, { above: -1 })),
      scale: within([name, 'scale'], () => new Drawn(config[name].scale, { above: 0 })),
      start: stream(config.seed, name),
    }));
    this.shadows = config.shadows.enabled ? new JetShadows(config.shadows, ground) : undefined;
  }

  /** No zone of a crater between these sizes reaches farther. */
  mostReachM(lowM: number, highM: number): number {
    const { enabled, max_diameter } = this.config;
    if (!enabled || lowM >= max_diameter) return 0;
    return Math.max(
      ...this.kinds.map(({ config, scale }) => plainReachM(config, Math.min(highM, max_diameter)) * scale.highest),
    );
  }

  /** A crater's zones, from the top down. */
  of({ id, diameterM, ageMyr, life }: BrightCrater): Zone[] {
    const { enabled, max_diameter, excavation_ratio, mature_depth } = this.config;
    if (!enabled || diameterM > max_diameter) return [];
    const zones = this.kinds.flatMap((kind) => {
      const hash = mixWide(kind.start, id);
      const left = Math.min(life, 1 - ageMyr / (kind.config.retention_myr ?? Infinity));
      if (left <= 0 || uniform(mix(hash, 0)) >= kind.config.share) return [];
      if (kind.name === 'proximal_high' && excavation_ratio * diameterM <= mature_depth) return [];
      const reachM = plainReachM(kind.config, diameterM) * kind.scale.draw(mix(hash, 1));
      return { kind, reachM, change: kind.change.draw(mix(hash, 2)), strength: power(left, this.fadeExponent), hash };
    });
    return [...zones.filter((zone) => !isDistal(zone)), ...zones.filter(isDistal).sort((a, b) => a.reachM - b.reachM)];
  }

  /** Adds a crater's change of reflectance, times a weight. */
  paint(crater: BrightCrater, weight: number, stamp: Stamp, changes: Float64Array): void {
    const zones = this.of(crater);
    if (zones.length === 0 || !stamp.gather(crater.x, crater.y, farthestM(zones))) return;
    const {
      distances,
      indices,
      count,
      samples: { scratch },
    } = stamp;
    const radiusM = crater.diameterM / 2;
    const { top } = scratch;
    const showing = stamp.values.fill(weight, 0, count);
    const factors = scratch.array(Float64Array, count);
    let nearestM = Infinity;
    for (let i = 0; i < count; i++) nearestM = Math.min(nearestM, distances[i]);
    const distalM = farthestM(zones.filter(isDistal));
    for (const zone of zones.filter(({ reachM }) => reachM > nearestM)) {
      const { reachM, kind } = zone;
      const { raggedness, feather, finger_width_degrees } = kind.config;
      if (kind.name === 'proximal_high') this.texture.streaks(crater.id, stamp, 1 / radiusM, factors);
      else if (isDistal(zone) && this.shadows && distalM > radiusM)
        this.shadows.measure(stamp, radiusM, distalM, factors);
      else factors.fill(1);
      const noise = stamp.ringNoise(zone.hash, finger_width_degrees, 4, 3 / reachM);
      for (let i = 0; i < count; i++) {
        const edge = softEdge(distances[i] / (reachM * raggedShare(raggedness, noise[i])), feather);
        const cover = showing[i] * zone.strength * factors[i] * edge;
        changes[indices[i]] += cover * zone.change;
        showing[i] -= cover;
      }
    }
    scratch.top = top;
  }
}

export const farthestM = (zones: Zone[]): number => Math.max(0, ...zones.map(({ reachM }) => reachM));
