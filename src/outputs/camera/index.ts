import { outputType, type Scene } from '../output.ts';
import { cameraFields, type ViewConfig } from './schema.ts';

export const camera = outputType({
  type: 'camera',
  description: 'What a camera sees from a pose or along a trajectory: images, depth, normals, labels and annotations.',
  fields: cameraFields,
  plan: async (config, scene) => (await import('./plan.ts')).planCamera(config, scene),
});

/** A camera whose frames are drawn into memory, on the calling thread. Its config must have been validated. */
export async function openCamera(config: ViewConfig, scene: Scene) {
  const [{ openRig }, { drawFrame, poseRecord, rigRecord }] = await Promise.all([
    import('./rig.ts'),
    import('./frame.ts'),
  ]);
  const rig = await openRig(config, scene);
  const { width, height } = rig.lens;
  return {
    ...rigRecord(rig),
    frameCount: rig.poses.length,
    /** Eye 1 is the right one of a stereo pair. */
    frame: (index: number, eye = 0) => ({
      ...drawFrame(rig, index, eye, { column: 0, row: 0, width, height }),
      pose: poseRecord(rig, index),
    }),
  };
}
