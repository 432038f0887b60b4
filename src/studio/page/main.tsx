import './ui/theme.css';
import './ui/controls.css';
import { type ComponentType, render } from 'preact';
import type { ProjectKind, Session } from '../shared/messages.ts';
import { api, Refusal, session } from './api.ts';
import { followJob } from './job.ts';
import { openPresets } from './presets/presets.tsx';
import { Shell } from './shell.tsx';
import { Problem } from './ui/controls.tsx';
import { say, sayFault } from './ui/status.tsx';

/** Each loads what it needs, and gives a component that renders a `Shell`. */
const SCREENS: Partial<Record<ProjectKind, () => Promise<ComponentType>>> = {
  world: async () => (await import('./world/world-screen.tsx')).openWorld(),
  config: async () => (await import('./editor/config-editor.tsx')).openEditor(),
};

addEventListener('unhandledrejection', (event) => {
  sayFault(event.reason);
  // A refusal is an answer, and no fault for the console.
  if (event.reason instanceof Refusal) event.preventDefault();
});

// Left to itself, the browser would leave the page for the file.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (type === 'drop' && session.value.project)
      say('To start from a file, run "terrane studio" in a folder with no Planet.json.');
  });
}

try {
  session.value = await api<Session>('GET', 'session');
  const { project } = session.value;
  if (project) document.title = `${project.name} · Terrane`;
  const Screen = await ((project && SCREENS[project.kind]) || openPresets)();
  render(<Screen />, document.body);
  void followJob();
} catch (error) {
  render(
    <Shell>
      <main class="stage empty">
        <Problem>{(error as Error).message}</Problem>
        <p>Put that right, then reload this page.</p>
      </main>
    </Shell>,
    document.body,
  );
}
