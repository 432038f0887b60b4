/** The height of the ground along a line, whose ends are dragged over the view. */
import { useState } from 'preact/hooks';
import { formatNumber } from '../../../core/input/errors.ts';
import { clamp } from '../../../core/math/curves.ts';
import type { Viewer } from './viewer.ts';

const SAMPLES = 200;
const KEY_STEP = 0.02;

const metres = (value: number) => `${formatNumber(Number(value.toPrecision(5)))} m`;

function Chart({ heightsM, lengthM }: { heightsM: number[]; lengthM: number }) {
  const known = heightsM.filter(Number.isFinite);
  const [lowM, highM] = [Math.min(...known), Math.max(...known)];
  const points = heightsM.flatMap((heightM, at) =>
    Number.isFinite(heightM) ? `${at},${(highM - heightM) / (highM - lowM || 1)}` : [],
  );
  return (
    <figure class="floating profile">
      <svg viewBox={`0 -0.05 ${SAMPLES} 1.1`} preserveAspectRatio="none" role="img" aria-label="Profile">
        <polyline points={points.join(' ')} />
      </svg>
      <figcaption class="note figure">
        {metres(lengthM)} long, from {metres(lowM)} to {metres(highM)} high
      </figcaption>
    </figure>
  );
}

export function Profile({ viewer }: { viewer: Viewer }) {
  // As shares of the view, so that moving the ground under them scans it.
  const [ends, setEnds] = useState([
    [0.35, 0.5],
    [0.65, 0.5],
  ]);
  const put = (index: number, x: number, y: number) => setEnds(ends.with(index, [clamp(x, 0, 1), clamp(y, 0, 1)]));
  const drag = (index: number, event: PointerEvent) => {
    const handle = event.currentTarget as HTMLElement;
    const { left, top, width, height } = (handle.parentElement as HTMLElement).getBoundingClientRect();
    if (event.type === 'pointerdown') handle.setPointerCapture(event.pointerId);
    else if (event.buttons === 1) put(index, (event.clientX - left) / width, (event.clientY - top) / height);
  };
  const step = (index: number, { key }: KeyboardEvent) => {
    const way = (less: string, more: string) => KEY_STEP * (Number(key === more) - Number(key === less));
    put(index, ends[index][0] + way('ArrowLeft', 'ArrowRight'), ends[index][1] + way('ArrowUp', 'ArrowDown'));
  };
  void viewer.drawn.value;
  const profile = viewer.profile(ends, SAMPLES);
  const [[x1, y1], [x2, y2]] = ends.map((end) => end.map((share) => `${100 * share}%`));
  return (
    <>
      <svg class="profile-line" aria-hidden="true">
        <line {...{ x1, y1, x2, y2 }} />
      </svg>
      {ends.map(([x, y], index) => (
        <button
          key={index}
          type="button"
          class="profile-end"
          aria-label={index === 0 ? 'Start of the profile' : 'End of the profile'}
          style={{ left: `${100 * x}%`, top: `${100 * y}%` }}
          onPointerDown={(event) => drag(index, event)}
          onPointerMove={(event) => drag(index, event)}
          onKeyDown={(event) => step(index, event)}
        />
      ))}
      {profile ? <Chart {...profile} /> : <p class="floating profile note">Put both ends on the ground.</p>}
    </>
  );
}
