/** A picture laid on a plane's ground from above. */
import { DataTexture, Vector4 } from 'three';
import type { Triple } from '../../../core/math/rotation.ts';
import type { Overlay } from '../../../outputs/view/overlay.ts';

/** sRGB and opacity, for each cell. */
export type Tints = Pick<Overlay, 'width' | 'height' | 'corners'> & { readonly rgba: Uint8Array };

export class Drape {
  /** `toDrape` is a scale and a shift, from metres off the eye to shares of the picture. It is 0 if there is none. */
  readonly uniforms = { drape: { value: new DataTexture() }, toDrape: { value: new Vector4() } };
  private tints: Tints | undefined;

  show(tints: Tints | undefined, eye: Triple): void {
    const { drape, toDrape } = this.uniforms;
    if (tints && tints !== this.tints) {
      drape.value.dispose();
      drape.value = Object.assign(new DataTexture(tints.rgba, tints.width, tints.height), { needsUpdate: true });
    }
    this.tints = tints;
    if (!tints) return void toDrape.value.set(0, 0, 0, 0);
    const [[west, north], [east, south]] = tints.corners;
    const [scaleX, scaleY] = [1 / (east - west), 1 / (south - north)];
    toDrape.value.set(scaleX, scaleY, scaleX * (eye[0] - west), scaleY * (eye[1] - north));
  }
}
