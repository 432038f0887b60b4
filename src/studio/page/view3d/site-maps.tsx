/** A site's light or hazards, draped on the ground in view. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatNumber } from '../../../core/input/errors.ts';
import { lerp } from '../../../core/math/curves.ts';
import type { Overlay, OverlayAsk } from '../../../outputs/view/overlay.ts';
import { Problem } from '../ui/controls.tsx';
import type { Viewer } from './viewer.ts';

export type SiteMapName = OverlayAsk['type'];

interface SiteMap {
  /** What each colour means. */
  key(settings: Overlay['settings']): [string, number[]][];
  tint(overlay: Overlay, cell: number): number[];
  caption(settings: Overlay['settings']): string;
  reading(values: number[]): string;
}

const short = (value: unknown) => formatNumber(Number(Number(value).toPrecision(3)));
/** These three differ in lightness too, for eyes that mix up red and green. */
const [SAFE, STEEP, ROUGH] = [
  [70, 200, 190, 80],
  [255, 190, 50, 190],
  [225, 45, 85, 200],
];
const NEVER_LIT = [20, 10, 90, 225];
const LIGHTS = [
  [70, 60, 170, 200],
  [190, 70, 140, 200],
  [245, 135, 70, 200],
  [255, 205, 70, 200],
  [255, 255, 200, 200],
];

const SITE_MAPS: Record<SiteMapName, SiteMap> = {
  hazard: {
    key: ({ max_slope_degrees, max_roughness }) => [
      ['Safe', SAFE],
      [`Over ${short(max_slope_degrees)}°`, STEEP],
      [`Rougher than ${short(max_roughness)} m`, ROUGH],
    ],
    tint: ({ bands: [, roughness, safe], settings }, cell) =>
      safe[cell] ? SAFE : roughness[cell] > Number(settings.max_roughness) ? ROUGH : STEEP,
    caption: ({ footprint }) => `Under a footprint of ${short(footprint)} m`,
    reading: ([slope, roughness]) => `${slope.toFixed(1)}°, ${roughness.toFixed(2)} m rough`,
  },
  illumination: {
    key: () => [
      ['Never lit', NEVER_LIT],
      ...LIGHTS.slice(1).map((rgba, step): [string, number[]] => [`${25 * step + 25}%`, rgba]),
    ],
    tint({ bands: [sunlight] }, cell) {
      const along = sunlight[cell] * (LIGHTS.length - 1);
      const step = Math.min(Math.floor(along), LIGHTS.length - 2);
      return along === 0
        ? NEVER_LIT
        : LIGHTS[step].map((level, band) => lerp(level, LIGHTS[step + 1][band], along - step));
    },
    caption: ({ from, to }) => `Sunlight from ${String(from).slice(0, 10)} to ${String(to).slice(0, 10)}`,
    reading: ([sunlight, nightHours]) => `lit ${(100 * sunlight).toFixed(0)}%, longest night ${short(nightHours)} h`,
  },
};

function tintsOf(overlay: Overlay, { tint }: SiteMap) {
  const rgba = new Uint8Array(4 * overlay.width * overlay.height);
  for (const [cell, value] of overlay.bands[0].entries())
    if (!Number.isNaN(value)) rgba.set(tint(overlay, cell), 4 * cell);
  return { ...overlay, rgba };
}

function valuesAt({ corners: [from, to], width, height, bands }: Overlay, position: readonly number[]) {
  const [i, j] = [width, height].map((cells, axis) =>
    Math.floor((cells * (position[axis] - from[axis])) / (to[axis] - from[axis])),
  );
  const values = bands.map((band) => band[j * width + i]);
  return i >= 0 && i < width && values[0] >= 0 ? values : undefined;
}

/** It asks again, one request at a time, whenever the view has come to rest over other ground. */
export function SiteMapKey({ viewer, type, date }: { viewer: Viewer; type: SiteMapName; date: string }) {
  const [last, setLast] = useState<{ wanted: string; scene: number; overlay?: Overlay; problem?: string }>();
  const isAsking = useRef(false);
  const [{ scene, isFinished }, { sight }, map] = [viewer.drawn.value, viewer, SITE_MAPS[type]];
  const spanM = 2 ** Math.ceil(Math.log2(sight?.spanM ?? 1));
  const wanted = [scene, date, spanM, sight?.x, sight?.y].join();
  useEffect(() => {
    if (!sight || !isFinished || isAsking.current || last?.wanted === wanted) return;
    isAsking.current = true;
    const answer = (found: { overlay?: Overlay; problem?: string }) => {
      isAsking.current = false;
      setLast({ wanted, scene, ...found });
    };
    sight.source
      .overlay?.({ type, x: sight.x, y: sight.y, spanM, from: date || new Date().toISOString().slice(0, 10) })
      .then(
        (overlay) => answer({ overlay }),
        (error: Error) => answer({ problem: error.message }),
      );
  });
  const { overlay, problem } = last?.scene === scene ? last : {};
  useEffect(() => {
    viewer.drape(overlay && tintsOf(overlay, map));
    return () => viewer.drape(undefined);
  }, [overlay]);
  const spot = viewer.spot.value;
  const values = overlay && spot && valuesAt(overlay, spot.position);
  return (
    <figure class="floating site-map" aria-busy={last?.wanted !== wanted}>
      {overlay && (
        <ul>
          {map.key(overlay.settings).map(([name, rgba]) => (
            <li key={name}>
              <span class="swatch" style={{ background: `rgb(${rgba.slice(0, 3)})` }} /> {name}
            </li>
          ))}
        </ul>
      )}
      <Problem>{problem}</Problem>
      <Problem mild>{overlay?.warnings.join('. ')}</Problem>
      <figcaption class="note figure">
        {overlay && `${map.caption(overlay.settings)}, on ${short(overlay.spacingM)} m cells. `}
        {overlay?.isOwn === false && `Add ${type === 'hazard' ? 'a hazard' : 'an illumination'} output to set these. `}
        {last?.wanted !== wanted ? 'Working it out…' : values && <output>Here: {map.reading(values)}</output>}
      </figcaption>
    </figure>
  );
}
