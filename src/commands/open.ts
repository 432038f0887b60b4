import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { JsonDocument } from '../core/input/document.ts';
import type { InputFile } from '../core/input/files.ts';
import { Project } from '../outputs/project.ts';
import { DiskFiles, namesIn } from '../runtime/disk.ts';
import type { PreparedArrays } from '../scene/prepared.ts';
import { Terrain, type TerrainOptions } from '../scene/terrain.ts';
import type { LoadedWorld } from './painted/load.ts';
import { readSource, type SourceOptions } from './source.ts';

export type LoadOptions = SourceOptions;

/** What another thread needs to open the same project. The text is shared, so that it is not copied for every task. */
export interface ProjectHandle {
  readonly id: string;
  readonly name: string;
  readonly folder: string;
  readonly text: Uint8Array;
  /** Filled by `prepareForThreads`. */
  readonly prepared: PreparedArrays;
}

export interface OpenProject {
  readonly project: Project;
  readonly handle: ProjectHandle;
  /** Every file read, the config too. */
  readonly inputs: ReadonlySet<string>;
  /** The files that the config names, by their paths as typed. */
  readonly named: ReadonlyMap<string, InputFile>;
  /** For a painted world: its manifest, if it has one, and its bake. */
  readonly world?: LoadedWorld;
  readonly bakeFolder?: string;
}

/** A bake's own files, which no output may replace even though the scene does not read them. */
const BAKES_OWN = /^(planet_|map_|preview\.png$|overlay\.json$)/;

/** The project that this thread last worked on. */
let current: { id: string; project: Promise<Project> } | undefined;

/** Opens any source: a config's file, a config as an object, a bake's folder, or a world's manifest. */
export async function openProject(source: string | object, options: LoadOptions = {}): Promise<OpenProject> {
  const { document, folder, world, bakeFolder } = await readSource(source, options);
  const files = new DiskFiles(folder);
  const project = await Project.open(document, files, options.onWarning);
  const others = bakeFolder
    ? namesIn(bakeFolder)
        .filter((name) => BAKES_OWN.test(name))
        .map((name) => join(bakeFolder, name))
    : [];
  for (const path of [document.name || [], others, [...(world?.inputs ?? [])]].flat()) files.opened.add(path);
  const text = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(document.text)));
  text.write(document.text);
  const handle = {
    id: randomUUID(),
    name: document.name,
    folder: files.folder,
    text,
    prepared: project.prepared.results,
  };
  projects.set(handle, project);
  return { project, handle, inputs: files.opened, named: files.named, world, bakeFolder };
}

/** Does the layers' work on the whole map now, in shared memory, so that no worker repeats it. Call it once all is planned. */
export function prepareForThreads({ project }: OpenProject, threads: number): void {
  if (threads > 1) project.document.locating(() => project.prepared.buildAll());
}

/** Projects opened on this thread, which its own tasks need not open again. */
const projects = new WeakMap<ProjectHandle, Project>();

/** For tasks: the project behind a handle. */
export async function projectOf(handle: ProjectHandle): Promise<Project> {
  const own = projects.get(handle);
  if (own) return own;
  if (current?.id !== handle.id) {
    const document = new JsonDocument(handle.name, Buffer.from(handle.text).toString());
    current = {
      id: handle.id,
      project: Project.open(document, new DiskFiles(handle.folder), undefined, handle.prepared),
    };
  }
  return current.project;
}

/** Builds the terrain of a config, given as a file or an object, or of a bake's folder or a world's manifest. */
export async function loadTerrain(
  config: string | object,
  options: LoadOptions & TerrainOptions = {},
): Promise<Terrain> {
  return Terrain.of((await openProject(config, options)).project, options);
}
