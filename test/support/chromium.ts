import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.PATH.split(delimiter)
      .map((folder) => join(folder, 'chromium'))
      .find(existsSync),
    // With no GPU, WebGL and WebGPU run in software, and all else is quicker without it.
    args: [
      '--enable-unsafe-swiftshader',
      '--enable-unsafe-webgpu',
      '--disable-gpu-compositing',
      '--disable-accelerated-2d-canvas',
    ],
  });
