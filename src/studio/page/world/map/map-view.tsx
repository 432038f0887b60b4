/** A flat map that wraps, with pan and zoom, and a tool on the left button. */
import { useSignalEffect } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Binding, isTyping } from '../../keys.ts';
import type { Point } from '../sheet/shapes.ts';
import type { Camera } from './camera.ts';
import type { Layer } from './layers.ts';

export interface Drag {
  move(to: Point): void;
  end(): void;
}

export interface Tool {
  /** The ring that follows the pointer, in the painting's pixels; 0 for none. */
  diameterPx: number;
  press(at: Point, event: { altKey: boolean }): Drag | undefined;
}

const ZOOM_A_NOTCH = 1.25;
const WHEEL_NOTCH_PX = 100;
const PAN_STEP_PX = 80;
const SMALLEST_RING_PX = 5;
const SEAM_DASHES = [
  [0, '#0006'],
  [4, '#fff4'],
] as const;

let isSpaceDown = false;
for (const type of ['keydown', 'keyup'] as const) {
  addEventListener(type, (event) => {
    if (event.key !== ' ' || isTyping(event)) return;
    isSpaceDown = type === 'keydown';
    // Over the map, Space must not also press whichever button was last clicked.
    if (document.querySelector('canvas.map:hover')) event.preventDefault();
  });
}
addEventListener('blur', () => {
  isSpaceDown = false;
});

function paintCanvas(canvas: HTMLCanvasElement, camera: Camera, layers: Layer[]): void {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.clearRect(0, 0, width, height);
  const view = camera.viewOn(canvas);
  const scale = view.scale * devicePixelRatio;
  const size = { scale, width: camera.width * scale, height: camera.height * scale };
  const [west, y] = [width / 2 - view.x * scale, height / 2 - view.y * scale];
  if (camera.isFlat) {
    for (const layer of layers) layer(context, { ...size, x: west, y });
    return;
  }
  const [top, bottom] = [Math.max(0, y), Math.min(height, y + size.height)];
  for (let x = west - Math.ceil(west / size.width) * size.width; x < width; x += size.width) {
    for (const layer of layers) layer(context, { ...size, x, y });
    // The seam is dashed dark and light, to show on any map.
    for (const [offset, colour] of SEAM_DASHES) {
      context.fillStyle = colour;
      for (let dash = top + offset; dash < bottom - 4; dash += 8) context.fillRect(Math.round(x), dash, 1, 4);
    }
  }
}

export function zoomOf(event: WheelEvent): number {
  // A pinch arrives as small steps with Ctrl held.
  const notches = event.deltaMode === 0 ? event.deltaY / WHEEL_NOTCH_PX : event.deltaY / 3;
  const isPinch = event.ctrlKey && Math.abs(notches) < 0.5;
  return ZOOM_A_NOTCH ** (-notches * (isPinch ? 5 : 1));
}

interface Props {
  camera: Camera;
  layers: Layer[];
  /** Without one, the left button pans too. */
  tool?: Tool;
  /** What it shows, for those who cannot see it. */
  label: string;
}

export function MapView(props: Props) {
  const { camera, tool, label } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const ring = useRef<HTMLDivElement>(null);
  const own = useRef({ props, frame: 0, at: null as Point | null, drag: undefined as Drag | undefined }).current;
  own.props = props;
  const screen = () => canvas.current as HTMLCanvasElement;

  const placeRing = () => {
    const sizePx = (own.props.tool?.diameterPx ?? 0) * camera.viewOn(screen()).scale;
    const { style } = ring.current as HTMLDivElement;
    style.display = own.at && sizePx >= SMALLEST_RING_PX ? '' : 'none';
    style.width = `${sizePx}px`;
    if (own.at) style.translate = `${own.at.x - sizePx / 2}px ${own.at.y - sizePx / 2}px`;
  };
  const redraw = () => {
    own.frame ||= requestAnimationFrame(() => {
      own.frame = 0;
      if (!canvas.current) return;
      paintCanvas(canvas.current, camera, own.props.layers);
      placeRing();
    });
  };
  useLayoutEffect(redraw);
  useSignalEffect(() => {
    void camera.moved.value;
    redraw();
  });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(redraw);
    observer.observe(screen());
    return () => {
      observer.disconnect();
      own.drag?.end();
      camera.pointer.value = null;
    };
  }, []);

  const onScreen = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = screen().getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const onPainting = (event: MouseEvent) => camera.pointAt(screen(), onScreen(event));
  const panning = (event: PointerEvent): Drag => {
    const held = onPainting(event);
    const move = (to: Point) => {
      const { scale } = camera.viewOn(screen());
      camera.pan(screen(), (to.x - held.x) * scale, (to.y - held.y) * scale);
    };
    return { move, end() {} };
  };
  const press = (event: PointerEvent) => {
    if (own.drag || !event.isPrimary) return;
    screen().setPointerCapture(event.pointerId);
    const isPan = !tool || event.button !== 0 || event.shiftKey || isSpaceDown;
    own.drag = isPan ? panning(event) : tool.press(onPainting(event), event);
    redraw();
  };
  const move = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    own.at = onScreen(event);
    camera.pointer.value = onPainting(event);
    if (!own.drag) return placeRing();
    const steps = event.getCoalescedEvents();
    for (const each of steps.length > 0 ? steps : [event]) own.drag.move(onPainting(each));
    redraw();
  };
  const release = () => {
    own.drag?.end();
    own.drag = undefined;
  };
  const leave = () => {
    own.at = null;
    camera.pointer.value = null;
    placeRing();
  };
  const dab = (event: KeyboardEvent) => {
    if (event.key === 'Enter') tool?.press(camera.viewOn(screen()), event)?.end();
  };
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    camera.zoom(screen(), zoomOf(event), onScreen(event));
  };

  return (
    <>
      <canvas
        ref={canvas}
        class={tool ? 'map with-tool' : 'map'}
        aria-label={label}
        tabIndex={0}
        onKeyDown={dab}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onLostPointerCapture={release}
        onPointerLeave={leave}
        onWheel={wheel}
        onContextMenu={(event) => event.preventDefault()}
      />
      {tool && <div class="spot sight" />}
      <div ref={ring} class="ring" />
    </>
  );
}

/** The keys that move whichever map is on screen. */
export function mapBindings(camera: Camera): Binding[] {
  const onMap = (act: (screen: Element, key: string) => void) => (key: string) => {
    const screen = document.querySelector('canvas.map');
    if (screen) act(screen, key);
  };
  const step = (key: string, less: string, more: string) => PAN_STEP_PX * (Number(key === less) - Number(key === more));
  return [
    { keys: ['Shift, Space, middle or right drag'], does: 'Pan' },
    {
      keys: ['Arrows', 'ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
      does: 'Pan a step',
      run: onMap((screen, key) =>
        camera.pan(screen, step(key, 'ArrowLeft', 'ArrowRight'), step(key, 'ArrowUp', 'ArrowDown')),
      ),
    },
    {
      keys: ['Wheel, + and −', '+', '=', '-'],
      does: 'Zoom',
      run: onMap((screen, key) => camera.zoom(screen, ZOOM_A_NOTCH ** (key === '-' ? -2 : 2))),
    },
    { keys: ['0'], does: 'Fit the whole world', run: camera.fit },
  ];
}
