import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { Problem } from '../../ui/controls.tsx';
import { sayFault } from '../../ui/status.tsx';
import type { World } from '../world.ts';
import type { LiveLand } from './live-land.ts';

/** The eroded land in 3D: beside the canvas, or with the stage to itself. */
export function LandPane({ world, land, isWhole }: { world: World; land: LiveLand; isWhole?: boolean }) {
  const [loaded, setLoaded] = useState<typeof import('../../view3d/land-view.tsx')>();
  // Loaded late, since three.js is most of the page's size.
  useEffect(() => void import('../../view3d/land-view.tsx').then(setLoaded, sayFault), []);
  useLayoutEffect(land.watch, []);
  useLayoutEffect(land.follow, [world.version]);
  const last = land.last.value;
  return (
    <section class="stage land" aria-label="The eroded land" aria-busy={!land.isSettled}>
      {loaded && last?.land ? (
        <loaded.LandView land={last.land} problem={last.problem} isBeside={!isWhole} />
      ) : (
        <div class="empty">{last?.problem ? <Problem>{last.problem}</Problem> : 'Eroding…'}</div>
      )}
    </section>
  );
}
