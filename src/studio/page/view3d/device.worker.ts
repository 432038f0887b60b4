/** Makes a config's tiles in the browser, with heights from its WebGPU device. */

import { Latest } from '../../../core/cache.ts';
import { InputError } from '../../../core/input/errors.ts';
import { type Files, knownFiles } from '../../../core/input/files.ts';
import { WebGpuDevice } from '../../../core/kernels/device/webgpu.ts';
import { Project } from '../../../outputs/project.ts';
import { configScene, viewedDocument } from '../../../outputs/view/config-scene.ts';
import { placesOf, sideOf, TILE_CELLS, type TileKey } from '../../../outputs/view/layout.ts';
import { type ViewTile, viewTile } from '../../../outputs/view/tile.ts';
import { DeviceGround } from '../../../terrain/device/ground.ts';
import type { OpenScene, ViewedText } from '../../shared/view-messages.ts';

/** It comes with a port for the answer. */
export interface DeviceAsk {
  readonly scene: OpenScene & ViewedText & { authorization: string };
  readonly keys: TileKey[];
}

export type DeviceAnswer = { tiles: ViewTile[] } | { failure: string };

/** The engine reads synchronously, which of all requests only a worker's XMLHttpRequest can. */
const servedFiles = ({ id, fileSizes, authorization }: DeviceAsk['scene']): Files =>
  knownFiles(Object.keys(fileSizes), (name) => {
    const read = (offset: number, length: number) => {
      const request = new XMLHttpRequest();
      request.open('POST', '/api/view/file', false);
      request.setRequestHeader('authorization', authorization);
      request.responseType = 'arraybuffer';
      request.send(JSON.stringify({ id, name, offset, length }));
      if (request.status !== 200) throw new InputError('could not be read from the studio', { file: name });
      return new Uint8Array(request.response);
    };
    return { name, size: fileSizes[name], read };
  });

const device = navigator.gpu
  .requestAdapter()
  .then((adapter) => (adapter ? WebGpuDevice.open(adapter) : Promise.reject(new Error('there is no WebGPU adapter'))));

async function openTiles(asked: DeviceAsk['scene']) {
  const project = await Project.open(viewedDocument('config', asked), servedFiles(asked));
  const scene = await configScene(project);
  const { layout } = scene.outline;
  const levels: Promise<DeviceGround>[] = [];
  return async (key: TileKey) => {
    levels[key.level] ??= device.then((each) =>
      DeviceGround.open(project.ground, sideOf(layout, key) / TILE_CELLS, each),
    );
    const patch = { places: placesOf(project.body, layout, key, TILE_CELLS), width: TILE_CELLS + 3 };
    return viewTile(scene, key, TILE_CELLS, (await (await levels[key.level]).heightsOf([patch]))[0]);
  };
}

const scenes = new Latest<string, ReturnType<typeof openTiles>>(1);

addEventListener('message', async ({ data: { scene, keys }, ports: [port] }: MessageEvent<DeviceAsk>) => {
  try {
    const tileAt = await (scenes.get(scene.id) ?? scenes.set(scene.id, openTiles(scene)));
    port.postMessage({ tiles: await Promise.all(keys.map(tileAt)) } satisfies DeviceAnswer);
  } catch (error) {
    port.postMessage({ failure: (error as Error).message } satisfies DeviceAnswer);
  }
});
