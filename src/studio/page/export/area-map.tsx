/** The ground from above, on which the area to export is dragged out. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { clamp, lerp, RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import type { TileSource } from '../view3d/source.ts';
import { type GroundMap, groundMap } from './ground-map.ts';

export interface Area {
  x?: number;
  y?: number;
  widthM?: number;
  heightM?: number;
}

/** A drag that is shorter either way is a click, which moves the area. */
const LEAST_SHARE = 0.01;

const eastUnitM = ({ unitM, isWhole }: GroundMap, y: number) =>
  unitM * (isWhole ? Math.cos(y * RADIANS_PER_DEGREE) : 1);

function Outline({ map, area }: { map: GroundMap; area: Area }) {
  const { minX, maxX, minY, maxY } = map.window;
  const { x = (minX + maxX) / 2, y = (minY + maxY) / 2, widthM, heightM = widthM } = area;
  if (widthM === undefined || heightM === undefined) return null;
  const [across, down] = [widthM / eastUnitM(map, y), heightM / map.unitM];
  const style = {
    left: `${(100 * (x - across / 2 - minX)) / (maxX - minX)}%`,
    top: `${(100 * (maxY - y - down / 2)) / (maxY - minY)}%`,
    width: `${(100 * across) / (maxX - minX)}%`,
    height: `${(100 * down) / (maxY - minY)}%`,
  };
  return <div class="area" style={style} />;
}

export function AreaMap({
  open,
  area,
  onChange,
}: {
  open(): Promise<TileSource>;
  area: Area;
  onChange(area: Area): void;
}) {
  const [map, setMap] = useState<GroundMap | null>();
  const from = useRef<number[] | undefined>(undefined);
  // Whatever stops the map stops the export too, and is told then.
  useEffect(
    () =>
      void open()
        .then(groundMap)
        .then(setMap, () => setMap(null)),
    [],
  );
  if (!map) return map === null ? null : <p class="area-map empty">Drawing the map…</p>;

  const { minX, maxX, minY, maxY } = map.window;
  const sharesOf = ({ offsetX, offsetY, currentTarget }: PointerEvent) => {
    const { clientWidth, clientHeight } = currentTarget as Element;
    return [clamp(offsetX / clientWidth, 0, 1), clamp(offsetY / clientHeight, 0, 1)];
  };
  const decimals = clamp(3 - Math.floor(Math.log10(maxX - minX)), 0, 9);
  const drag = (event: PointerEvent) => {
    if (!from.current) return;
    const [[u0, v0], [u1, v1]] = [from.current, sharesOf(event)];
    const [x, y] = [lerp(minX, maxX, (u0 + u1) / 2), lerp(maxY, minY, (v0 + v1) / 2)].map((each) =>
      Number(each.toFixed(decimals)),
    );
    const [across, down] = [Math.abs(u1 - u0), Math.abs(v1 - v0)];
    const [widthM, heightM] = [across * (maxX - minX) * eastUnitM(map, y), down * (maxY - minY) * map.unitM].map(
      (side) => Number(side.toPrecision(3)),
    );
    if (Math.min(across, down) >= LEAST_SHARE) onChange({ x, y, widthM, heightM });
    else if (event.type === 'pointerup') onChange({ x, y });
    if (event.type === 'pointerup') from.current = undefined;
  };
  const press = (event: PointerEvent) => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    from.current = sharesOf(event);
  };
  return (
    <figure class="area-map">
      <div>
        <canvas
          ref={(canvas) => canvas?.getContext('2d')?.putImageData(map.image, 0, 0)}
          role="img"
          aria-label="The ground from above"
          width={map.image.width}
          height={map.image.height}
          onPointerDown={press}
          onPointerMove={drag}
          onPointerUp={drag}
        />
        <Outline map={map} area={area} />
      </div>
      <figcaption class="note">Drag out the area, or click to move it.</figcaption>
    </figure>
  );
}
