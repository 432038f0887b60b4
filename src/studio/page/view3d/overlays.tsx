/** What lies over the 3D view: the sun's sliders, the readout and the scale. */
import { clamp, wrap } from '../../../core/math/curves.ts';
import { coordinatesOf } from '../../../outputs/view/layout.ts';
import { lowestSunDegrees } from './gestures.ts';
import type { Viewer } from './viewer.ts';

const LONGEST_SCALE_PX = 110;

const fixed = (value: number, decimals: number) =>
  value
    .toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: 'negative' })
    .replace('-', '−');

/** As many as tell apart values a step apart. */
const decimalsFor = (step: number) => clamp(Math.ceil(-Math.log10(step)), 0, 8);

const Slider = (props: {
  label: string;
  name: string;
  min: number;
  max: number;
  value: number;
  onInput(value: number): void;
}) => (
  <label class="row">
    {props.label}
    <input
      type="range"
      aria-label={props.name}
      min={props.min}
      max={props.max}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.valueAsNumber)}
    />
    <span class="figure">{fixed(props.value, 0)}°</span>
  </label>
);

export function SunSliders({ viewer }: { viewer: Viewer }) {
  const { azimuthDegrees, elevationDegrees } = viewer.sun.value;
  return (
    <>
      <Slider
        label="Sun"
        name="Sun azimuth, clockwise from north"
        min={0}
        max={359}
        value={wrap(azimuthDegrees, 360)}
        onInput={(azimuthDegrees) => viewer.setSun({ azimuthDegrees })}
      />
      <Slider
        label="Elevation"
        name="Sun elevation"
        min={lowestSunDegrees(viewer)}
        max={90}
        value={elevationDegrees}
        onInput={(elevationDegrees) => viewer.setSun({ elevationDegrees })}
      />
    </>
  );
}

/** Puts the sun where it stands over the middle of the view, at a UTC date. */
export function SunDate({ viewer, onTaken }: { viewer: Viewer; onTaken(time: string): void }) {
  const place = async ({ currentTarget }: Event) => {
    const time = (currentTarget as HTMLInputElement).value.trim();
    if (time) await viewer.setSunByDate(time);
    onTaken(time);
  };
  return (
    <input
      class="date"
      aria-label="The sun's date, in UTC"
      placeholder="Date, in UTC"
      title="Such as 2027-01-14 or 2027-01-14T06:00Z"
      onChange={place}
    />
  );
}

export function Readout({ viewer }: { viewer: Viewer }) {
  const [spot, layout] = [viewer.spot.value, viewer.outline.value?.layout];
  if (!spot || !layout) return null;
  const { position, heightM, slopeDeg, spacingM } = spot;
  const [x, y] = coordinatesOf(layout, position);
  const place = (value: number) =>
    layout.kind === 'globe'
      ? `${fixed(value, decimalsFor((90 * spacingM) / layout.rootSideM))}°`
      : `${fixed(value, decimalsFor(spacingM))} m`;
  const figures = {
    [layout.kind === 'globe' ? 'Longitude' : 'x']: place(x),
    [layout.kind === 'globe' ? 'Latitude' : 'y']: place(y),
    Height: `${fixed(heightM, Math.min(3, decimalsFor(spacingM / 10)))} m`,
    Slope: `${fixed(slopeDeg || 0, 1)}°`,
  };
  return (
    <dl class="floating readout figure">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** True across the middle of the view. */
export function ScaleBar({ viewer }: { viewer: Viewer }) {
  const { metresPerPixel } = viewer.drawn.value;
  if (metresPerPixel === 0) return null;
  const longestM = LONGEST_SCALE_PX * metresPerPixel;
  const decade = 10 ** Math.floor(Math.log10(longestM));
  const lengthM = decade * ([5, 2].find((multiple) => multiple * decade <= longestM) ?? 1);
  const [unit, unitM] = lengthM >= 1000 ? ['km', 1000] : lengthM >= 1 ? ['m', 1] : ['mm', 0.001];
  return (
    <div class="floating scale-bar figure">
      <span style={{ width: `${lengthM / metresPerPixel}px` }} />
      {fixed(lengthM / unitM, 0)} {unit}
    </div>
  );
}
