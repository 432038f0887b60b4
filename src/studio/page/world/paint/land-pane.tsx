import { useEffect, useState } from 'preact/hooks';
import { Problem } from '../../ui/controls.tsx';
import { sayFault } from '../../ui/status.tsx';
import type { World } from '../world.ts';
import type { LiveLand } from './live-land.ts';

/** The eroded land in 3D, beside the canvas. */
export function LandPane({ world, land }: { world: World; land: LiveLand }) {
  const [loaded, setLoaded] = useState<typeof import('../../view3d/land-view.tsx')>();
  // Loaded late, since three.js is most of the page's size.
  useEffect(() => void import('../../view3d/land-view.tsx').then(setLoaded, sayFault), []);
  useEffect(() => void land.follow(), [world.version]);
  const last = land.last.value;
  return (
    <section class="stage land" aria-label="The eroded land" aria-busy={land.isStale}>
      {loaded && last?.land ? (
        <loaded.LandView land={last.land} problem={last.problem} />
      ) : (
        <div class="empty">{last?.problem ? <Problem>{last.problem}</Problem> : 'Eroding…'}</div>
      )}
    </section>
  );
}
