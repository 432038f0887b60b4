import { useEffect, useRef, useState } from 'preact/hooks';
import { zoomOf } from '../map/map-view.tsx';
import type { Ball } from './ball.ts';
import type { Orbit } from './orbit.ts';

interface Props {
  orbit: Orbit;
  picture: OffscreenCanvas;
  isRealistic: boolean;
  /** What it shows, for those who cannot see it. */
  label: string;
  onFault(error: unknown): void;
}

/** A map on a ball, which a drag turns and the wheel zooms. */
export function BallView({ orbit, picture, isRealistic, label, onFault }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const held = useRef<PointerEvent | null>(null);
  const [ball, setBall] = useState<Ball | null>(null);
  const { camera } = orbit;
  const screen = () => canvas.current as HTMLCanvasElement;

  useEffect(() => {
    // Loaded late, since three.js is most of the page's size.
    import('./ball.ts').then(({ startBall }) => canvas.current && setBall(startBall(screen(), orbit))).catch(onFault);
  }, []);
  useEffect(() => {
    if (!ball) return undefined;
    const observer = new ResizeObserver(ball.redraw);
    observer.observe(screen());
    const unsubscribe = camera.moved.subscribe(ball.redraw);
    return () => {
      unsubscribe();
      observer.disconnect();
      ball.stop();
      camera.pointer.value = null;
    };
  }, [ball]);
  useEffect(() => ball?.show(picture, isRealistic), [ball, picture, isRealistic]);

  const press = (event: PointerEvent) => {
    screen().setPointerCapture(event.pointerId);
    held.current = event;
  };
  const move = (event: PointerEvent) => {
    const last = held.current;
    if (last?.pointerId === event.pointerId) {
      orbit.turn(screen(), event.clientX - last.clientX, event.clientY - last.clientY);
      held.current = event;
    }
    camera.pointer.value = orbit.pointAt(screen(), { x: event.offsetX, y: event.offsetY });
  };
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    camera.zoom(screen(), zoomOf(event));
  };
  return (
    <canvas
      ref={canvas}
      class="map"
      aria-label={ball ? label : undefined}
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={move}
      onLostPointerCapture={() => Object.assign(held, { current: null })}
      onPointerLeave={() => Object.assign(camera.pointer, { value: null })}
      onWheel={wheel}
    />
  );
}
