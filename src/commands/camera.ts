import { group, integer } from '../core/input/fields.ts';
import { refuseUnread } from '../core/input/unread.ts';
import { checkOptions, validate } from '../core/input/validate.ts';
import { openCamera as openOver } from '../outputs/camera/index.ts';
import { viewFields } from '../outputs/camera/schema.ts';
import type { OutputConfig } from '../scene/config.generated.ts';
import type { Terrain } from '../scene/terrain.ts';

/** The fields of a camera output that decide what a frame shows. */
export type CameraView = Omit<Extract<OutputConfig, { type: 'camera' }>, 'type' | 'path' | 'images' | 'min_pixels'>;

/** Row by row, with the bands of a pixel together. Each is what the camera output's file of that name holds. */
export interface CameraFrame {
  /** Of `image` and `radiance`. */
  bands: 1 | 3;
  image: Uint8Array;
  radiance: Float32Array;
  /** Metres along the optical axis; NaN for the sky. */
  depth: Float32Array;
  /** Three to a pixel: right, down and forward. */
  normals: Float32Array;
  classes: Uint8Array;
  /** Ids, as in lists; 0 for none. */
  boulders: Float64Array;
  craters: Float64Array;
  /** Its entry in poses.json. */
  pose: { position: readonly number[]; rotation: number[][]; camera_to_world: number[][] };
}

export interface Camera {
  width: number;
  height: number;
  /** As OpenCV takes it. */
  cameraMatrix: number[][];
  /** The name of each number in a frame's `classes`. */
  classes: readonly string[];
  frameCount: number;
  /** Drawn on the calling thread. Eye 1 is the right one of a stereo pair. */
  frame(index?: number, eye?: number): CameraFrame;
}

const viewSchema = group('View', viewFields);

/** A camera over a terrain, whose frames come as arrays. */
export async function openCamera(terrain: Terrain, view: CameraView): Promise<Camera> {
  const config = validate(viewSchema, view);
  refuseUnread(viewSchema, view, config);
  const {
    width,
    height,
    camera_matrix: cameraMatrix,
    classes,
    frameCount,
    frame,
  } = await openOver(config, terrain.scene);
  const limits = {
    index: integer({ min: 0, max: frameCount - 1 }),
    eye: integer({ min: 0, max: config.stereo_baseline ? 1 : 0 }),
  };
  return {
    ...{ width, height, cameraMatrix, classes, frameCount },
    frame(index = 0, eye = 0) {
      checkOptions(limits, { index, eye });
      const { listed: _, ...arrays } = frame(index, eye);
      return arrays;
    },
  };
}
