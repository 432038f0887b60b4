/** The mouse, the touch screen and the keys, in the 3D view. */
import { clamp, wrap } from '../../../core/math/curves.ts';
import type { Binding } from '../keys.ts';
import type { Viewer } from './viewer.ts';

const TURN_PER_PIXEL = 0.005;
const SUN_DEGREES_PER_PIXEL = 0.3;
const ZOOM_PER_PIXEL = 0.002;
const PIXELS_A_LINE = 33;
const [KEY_PAN, KEY_TURN, KEY_ZOOM] = [0.08, 0.15, 0.7];

export const lowestSunDegrees = (viewer: Viewer): number => (viewer.outline.value?.layout.kind === 'globe' ? -60 : 1);

function drag(viewer: Viewer, event: PointerEvent, right: number, down: number): void {
  const { pixelAngle } = viewer;
  if (event.shiftKey) {
    const { azimuthDegrees, elevationDegrees } = viewer.sun.peek();
    viewer.setSun({
      azimuthDegrees: wrap(azimuthDegrees + SUN_DEGREES_PER_PIXEL * right, 360),
      elevationDegrees: clamp(elevationDegrees - SUN_DEGREES_PER_PIXEL * down, lowestSunDegrees(viewer), 90),
    });
  } else if (event.buttons !== 1 || event.ctrlKey || event.altKey || !event.isPrimary) {
    viewer.move((orbit) => orbit.turn(TURN_PER_PIXEL * right, -TURN_PER_PIXEL * down));
  } else viewer.move((orbit) => orbit.pan(-pixelAngle * right, pixelAngle * down));
}

export function listen(canvas: HTMLCanvasElement, viewer: Viewer): void {
  const held = new Map<number, PointerEvent>();
  const zoom = (factor: number, { offsetX, offsetY }: MouseEvent) => {
    const spot = viewer.point([offsetX, offsetY]);
    viewer.move((orbit) => orbit.zoom(factor, spot?.position));
  };
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  });
  canvas.addEventListener('pointermove', (event) => {
    const last = held.get(event.pointerId);
    if (!last) return void viewer.point([event.offsetX, event.offsetY]);
    held.set(event.pointerId, event);
    const other = [...held.values()].find((each) => each !== event);
    const gap = (from: PointerEvent) =>
      Math.hypot(from.clientX - (other?.clientX ?? 0), from.clientY - (other?.clientY ?? 0)) + 1;
    if (other) viewer.move((orbit) => orbit.zoom(gap(last) / gap(event)));
    if (!other || !event.isPrimary) drag(viewer, event, event.clientX - last.clientX, event.clientY - last.clientY);
  });
  canvas.addEventListener('lostpointercapture', (event) => held.delete(event.pointerId));
  canvas.addEventListener('pointerleave', () => viewer.point(undefined));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('dblclick', (event) => zoom(0.25, event));
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    zoom(Math.exp(ZOOM_PER_PIXEL * event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_A_LINE)), event);
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}

export function viewBindings(viewer: Viewer | undefined): Binding[] {
  const sign = (key: string, more: string, less: string) => Number(key === more) - Number(key === less);
  return [
    { keys: ['Drag'], does: 'Move over the ground' },
    { keys: ['Right drag'], does: 'Turn and tilt' },
    { keys: ['Wheel'], does: 'Zoom to the pointer' },
    { keys: ['Shift+drag'], does: 'Move the sun' },
    {
      keys: ['W A S D', 'w', 'a', 's', 'd'],
      does: 'Fly',
      run: (key) => viewer?.move((orbit) => orbit.pan(KEY_PAN * sign(key, 'd', 'a'), KEY_PAN * sign(key, 'w', 's'))),
    },
    {
      keys: ['Q E R F', 'q', 'e', 'r', 'f'],
      does: 'Turn and tilt by steps',
      run: (key) => viewer?.move((orbit) => orbit.turn(KEY_TURN * sign(key, 'e', 'q'), KEY_TURN * sign(key, 'r', 'f'))),
    },
    {
      keys: ['+ −', '+', '=', '-'],
      does: 'Zoom in and out',
      run: (key) => viewer?.move((orbit) => orbit.zoom(key === '-' ? 1 / KEY_ZOOM : KEY_ZOOM)),
    },
    { keys: ['g'], does: 'Walk at eye height', run: () => viewer?.toggleWalking() },
    { keys: ['0'], does: 'Show all the ground', run: () => viewer?.goHome() },
  ];
}
