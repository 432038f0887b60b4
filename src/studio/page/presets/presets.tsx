import '../export/export.css';
import './presets.css';
import { useState } from 'preact/hooks';
import type { Preset, ProjectName } from '../../shared/messages.ts';
import { api, type Refusal, session } from '../api.ts';
import { Shell } from '../shell.tsx';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { type Dropped, StartFrom, upload } from './dropped.tsx';

const WORLDS = ['mountains', 'alpine', 'canyon', 'volcanic-island', 'fjord', 'planet'];

const titleOf = (name: string) => name[0].toUpperCase() + name.slice(1).replaceAll('-', ' ');

function Naming({ preset, onClose }: { preset: string; onClose(): void }) {
  const [folder, setFolder] = useState(preset);
  const [error, setError] = useState<string>();
  const create = (event: Event) => {
    event.preventDefault();
    api('POST', 'presets', { preset, folder }).then(
      () => location.reload(),
      ({ fault }: Refusal) => setError(fault.reason),
    );
  };
  return (
    <Dialog title={`New ${preset.replaceAll('-', ' ')}`} onClose={onClose}>
      <form onSubmit={create}>
        <TextField
          label="Folder"
          value={folder}
          onChange={setFolder}
          error={error}
          note={`In ${session.value.folder}`}
        />
        <footer>
          <Button primary>Create</Button>
        </footer>
      </form>
    </Dialog>
  );
}

/** What was made here before. */
function Projects({ projects }: { projects: ProjectName[] }) {
  const open = (path: string) => api('POST', 'projects', { path }).then(() => location.reload());
  return projects.length === 0 ? null : (
    <>
      <h2>Go on with your work</h2>
      <div class="cards">
        {projects.map(({ name, path }) => (
          <button key={path} type="button" class="card" onClick={() => open(path)}>
            <strong>{name}</strong>
            <span>{path.slice(session.value.folder.length + 1)}</span>
          </button>
        ))}
      </div>
    </>
  );
}

export async function openPresets() {
  const presets = (await api<Preset[]>('GET', 'presets')).sort((a, b) => Number(b.hasPicture) - Number(a.hasPicture));
  const projects = await api<ProjectName[]>('GET', 'projects');
  return function Presets() {
    const [chosen, choose] = useState<string>();
    const [dropped, setDropped] = useState<Dropped>();
    const take = async (file?: File) => file && setDropped(await upload(file));
    const cards = (hasPictures: boolean) => (
      <div class="cards">
        {presets
          .filter(({ hasPicture }) => hasPicture === hasPictures)
          .map(({ name, about }) => (
            <button key={name} type="button" class="card" onClick={() => choose(name)}>
              {hasPictures && <img src={`/${name}.webp`} alt="" />}
              <strong>{titleOf(name)}</strong>
              <span>{about}</span>
            </button>
          ))}
      </div>
    );
    return (
      <Shell>
        <main class="presets" onDrop={(event) => take(event.dataTransfer?.files[0])}>
          <Projects projects={projects} />
          <h2>Start from your own file</h2>
          <label class="card drop">
            <strong>Drop a drawn map, a heightmap or a DEM here</strong>
            <input
              type="file"
              onChange={({ currentTarget }) =>
                take(currentTarget.files?.[0]).finally(() => Object.assign(currentTarget, { value: '' }))
              }
            />
          </label>
          <h2>Paint a world</h2>
          <button type="button" class="card wide" onClick={() => choose('world')}>
            <img src="/painted-world.jpg" alt="" />
            <strong>Painted world</strong>
            <span>
              Paint where the land is and how fast it rises. Erosion makes the hills, the valleys and the rivers.
            </span>
          </button>
          <div class="row worlds">
            {WORLDS.map((name) => (
              <Button key={name} onClick={() => choose(name)}>
                {titleOf(name)}
              </Button>
            ))}
          </div>
          <h2>Or stack layers on a plane, a moon or an asteroid</h2>
          {cards(true)}
          {cards(false)}
        </main>
        {dropped && <StartFrom file={dropped} onClose={() => setDropped(undefined)} />}
        {chosen && <Naming preset={chosen} onClose={() => choose(undefined)} />}
      </Shell>
    );
  };
}
