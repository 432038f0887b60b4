import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { JsonDocument } from '../core/input/document.ts';
import type { InputFile } from '../core/input/files.ts';
import { DiskFiles, diskFile } from '../runtime/disk.ts';
import type { PreparedArrays } from '../scene/prepared.ts';
import { Project } from '../scene/project.ts';
import { Terrain, type TerrainOptions } from '../scene/terrain.ts';

export interface LoadOptions {
  /** For a config given as an object, the folder that its paths are relative to. The default is the working one. */
  folder?: string;
  onWarning?: (message: string) => void;
}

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
}

/** The project that this thread last worked on. */
let current: { id: string; project: Promise<Project> } | undefined;

/** Opens a config file, or a config given as an object. */
export async function openProject(config: string | object, options: LoadOptions = {}): Promise<OpenProject> {
  const isFile = typeof config === 'string';
  const document = isFile ? JsonDocument.read(diskFile(config)) : JsonDocument.of(config);
  const files = new DiskFiles(isFile ? dirname(config) : (options.folder ?? '.'));
  if (isFile) files.opened.add(config);
  const project = await Project.open(document, files, options.onWarning);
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
  return { project, handle, inputs: files.opened, named: files.named };
}

/** Does the layers' work on the whole map now, in shared memory, so that no worker repeats it. Call it once all is planned. */
export function prepareForThreads({ project }: OpenProject, threads: number): void {
  if (threads > 1) project.document.locating(() => project.prepared.buildAll((bytes) => new SharedArrayBuffer(bytes)));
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

/** Builds the terrain of a config: a file's path, or an object. */
export async function loadTerrain(
  config: string | object,
  options: LoadOptions & TerrainOptions = {},
): Promise<Terrain> {
  return Terrain.of((await openProject(config, options)).project, options);
}
