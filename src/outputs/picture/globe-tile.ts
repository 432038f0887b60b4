import type { Tile } from '../../core/geometry/grid.ts';
import type { Surface } from '../../surface/surface.ts';
import { cubeSpacingM } from '../../terrain/cube-surface.ts';
import { Samples } from '../../terrain/samples.ts';
import { batchToShade, type Canvas, type Light, shade } from './canvas.ts';
import { type GlobeScene, sightsIn } from './globe.ts';

/** Paints one batch's worth of a globe. Its albedo and materials are evaluated only where they are seen. */
export function drawGlobeTile(surface: Surface, scene: GlobeScene, light: Light, canvas: Canvas, tile: Tile): void {
  const sights = sightsIn(scene, tile);
  const { pixels, longitudes: x, latitudes: y, coverage, sunlight } = sights;
  if (pixels.length === 0) return;
  const { ground } = surface;
  ground.scratch.scoped(() => {
    const samples = new Samples(ground.body, { x, y }, cubeSpacingM(ground, scene.surface.q));
    shade(batchToShade(surface, samples), sights, light, canvas, pixels);
  });
  for (let i = 0; i < pixels.length && !light.hillshade; i++) {
    canvas.direct[pixels[i]] *= coverage[i] * sunlight[i];
    canvas.indirect[pixels[i]] *= coverage[i];
  }
}
