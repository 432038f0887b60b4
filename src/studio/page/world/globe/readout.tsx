import { useEffect, useState } from 'preact/hooks';
import { wrap } from '../../../../core/math/curves.ts';
import type { Spot } from '../../../shared/globe-messages.ts';
import { api } from '../../api.ts';
import type { Globe } from './globe.ts';

/** The server is asked only once the pointer has slowed. */
const PAUSE_MS = 30;

const angle = (degrees: number, sides: string) => `${Math.abs(degrees).toFixed(1)}° ${sides[degrees < 0 ? 1 : 0]}`;

/** Where the pointer is, and the climate there. */
export function GlobeReadout({ globe }: { globe: Globe }) {
  const { pointer, width, height } = globe.camera;
  const [at, solved] = [pointer.value, globe.last.value];
  const place =
    solved && at && at.y >= 0 && at.y <= height ? { east: wrap(at.x / width, 1), south: at.y / height } : null;
  const [spot, setSpot] = useState<Spot | null>(null);
  useEffect(() => {
    if (!place) return setSpot(null);
    let isWanted = true;
    const ask = () => api<Spot>('POST', 'world/globe/spot', place).catch(() => null);
    const timer = setTimeout(() => ask().then((found) => isWanted && setSpot(found)), PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [at, solved]);
  if (!place) return null;
  const parts = [
    spot?.land?.climate,
    spot && `${Math.round(spot.temperatureC)} °C`,
    spot?.land && `${Math.round(spot.land.rainMm)} mm/yr`,
    spot && `${Math.round(spot.heightM)} m`,
    `${angle(90 - 180 * place.south, 'NS')}, ${angle(360 * place.east - 180, 'EW')}`,
  ];
  return <>{parts.filter(Boolean).join(' · ')}</>;
}
