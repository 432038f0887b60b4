import './view3d.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import { useKeys } from '../keys.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { listen, viewBindings } from './gestures.ts';
import { Readout, ScaleBar, SunDate, SunSliders } from './overlays.tsx';
import { Profile } from './profile.tsx';
import { SiteMapKey, type SiteMapName } from './site-maps.tsx';
import type { TileSource } from './source.ts';
import { Viewer } from './viewer.ts';

/** A change waits this long at most for the one before it to be drawn, so a held key shows a stream of drafts. */
const PATIENCE_MS = 400;

const SITE_MAP_BUTTONS = [
  { name: 'illumination', words: 'Light', label: 'Show the share of the time in sunlight' },
  { name: 'hazard', words: 'Hazards', label: 'Show where it is too steep or too rough to land' },
] as const;

interface GroundViewProps {
  /** Whenever this is another function, it is called and its scene is shown. */
  open(): Promise<TileSource>;
  /** Hears of a scene that cannot be shown, and of null once one is. The last good scene stays on screen. */
  onFault(error: Error | null): void;
  /** More for the toolbar. */
  tools?(outline: SceneOutline): ComponentChildren;
  /** Shown over the view. */
  problem?: ComponentChildren;
  /** Beside another view, it takes keys only while it has the focus, and has only the sun and the way home. */
  isBeside?: boolean;
}

/** The 3D view. It fills its parent, which must be positioned. */
export function GroundView({ open, onFault, tools, problem, isBeside }: GroundViewProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [viewer, setViewer] = useState<Viewer>();
  const [failure, setFailure] = useState('');
  const [answered, setAnswered] = useState<{ open: unknown }>();
  const tell = useRef(onFault);
  tell.current = onFault;
  useKeys(
    viewBindings(viewer)
      .filter(({ keys }) => !isBeside || keys[0] !== 'g')
      .map((binding) => ({ ...binding, within: isBeside ? '.ground-view' : undefined })),
  );
  const [siteMap, setSiteMap] = useState<SiteMapName>();
  const [date, setDate] = useState('');
  const [isProfiling, setProfiling] = useState(false);

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    try {
      const made = new Viewer(element, (error) => tell.current(error as Error));
      const sizes = new ResizeObserver(made.redraw);
      sizes.observe(element);
      element.addEventListener('webglcontextrestored', made.redraw);
      listen(element, made);
      setViewer(made);
      return () => {
        sizes.disconnect();
        made.dispose();
      };
    } catch (error) {
      return setFailure((error as Error).message);
    }
  }, []);

  const last = useRef<Promise<unknown>>(Promise.resolve());
  useLayoutEffect(() => {
    if (!viewer) return undefined;
    let isLatest = true;
    const show = async () => {
      if (!isLatest) return;
      const fault = await viewer.show(open).then(
        () => null,
        (error: Error) => error,
      );
      if (!isLatest) return;
      tell.current(fault);
      setAnswered({ open });
    };
    last.current = Promise.race([last.current, new Promise((resume) => setTimeout(resume, PATIENCE_MS))]).then(show);
    return () => {
      isLatest = false;
    };
  }, [viewer, open]);

  const drawn = viewer?.drawn.value;
  const isSite = viewer?.outline.value?.layout.kind === 'plane' && !viewer.outline.value.isInSea;
  const isBusy = !failure && (answered?.open !== open || (!!drawn?.scene && !drawn.isFinished));
  return (
    <section
      class="ground-view"
      aria-label="3D view"
      aria-busy={isBusy}
      data-scene={drawn?.scene}
      data-rocks={drawn?.rocks}
    >
      <canvas ref={canvas} tabIndex={0} aria-label="The ground" />
      {viewer?.outline.value && (
        <>
          <div class="floating top right row view-tools">
            <SunSliders viewer={viewer} />
            {!isBeside && (
              <>
                {!viewer.outline.value.isInSea && <SunDate viewer={viewer} onTaken={setDate} />}
                {isSite &&
                  SITE_MAP_BUTTONS.map(({ name, words, label }) => (
                    <Button
                      key={name}
                      label={label}
                      quiet
                      pressed={siteMap === name}
                      onClick={() => setSiteMap(siteMap === name ? undefined : name)}
                    >
                      {words}
                    </Button>
                  ))}
                <Button
                  icon="walk"
                  label="Walk at eye height"
                  shortcut="g"
                  quiet
                  pressed={viewer.isWalking.value}
                  onClick={viewer.toggleWalking}
                />
                <Button
                  icon="profile"
                  label="Profile across the view"
                  quiet
                  pressed={isProfiling}
                  onClick={() => setProfiling(!isProfiling)}
                />
              </>
            )}
            {tools?.(viewer.outline.value)}
            <Button icon="fit" label="Show all the ground" shortcut="0" quiet onClick={viewer.goHome} />
          </div>
          <div class="view-foot">
            {isProfiling && <Profile viewer={viewer} />}
            {isSite && siteMap && <SiteMapKey key={siteMap} viewer={viewer} type={siteMap} date={date} />}
            <Readout viewer={viewer} />
            <ScaleBar viewer={viewer} />
          </div>
        </>
      )}
      {(failure || problem) && (
        <div class="floating view-problem">
          <Problem>{failure || problem}</Problem>
        </div>
      )}
    </section>
  );
}
