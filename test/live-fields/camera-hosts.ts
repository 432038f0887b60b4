/** Small frames that look steeply down, so that little ground is made. */
import { AT_THE_POLE, HILLS, ONE_CRATER, ROCKS } from './parts.ts';

const track = (x) => `x,y,height\n${x},-4,30\n`;

export const CAMERA_FILES = { 'track.csv': track(0), 'other-track.csv': track(3) };

const FRAME = { type: 'camera', path: 'frames', width: 12, height: 12, look_at: [1, 1, 0], detail: 0.25 };
const MAST = { position: [0, -4, 30] };
const filmed = (view, more = {}) => ({
  layers: [HILLS],
  outputs: [{ ...FRAME, images: ['image', 'depth'], ...view }],
  ...more,
});

export const CAMERAS = [
  filmed({ ...MAST, fov_degrees: 50, sun_azimuth_degrees: 200, sun_elevation_degrees: 60 }),
  filmed({ ...MAST, intrinsics: { fx: 10.4, fy: 10.5, cx: 5.4, cy: 5.6 } }),
  filmed({ ...MAST, min_pixels: 4, detail: 1 }, { layers: [ONE_CRATER, ROCKS] }),
  filmed({ trajectory: 'track.csv' }),
  filmed({ ...MAST, time: '2027-01-15' }, { ...AT_THE_POLE, site: { latitude: 0, longitude: 90 } }),
];
