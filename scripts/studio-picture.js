// Makes the README's screenshot of the studio, with the atlas on its globe. Build first; it needs Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import sharp from 'sharp';

const args = ['dist/terrane.js', 'studio', 'bench/worlds/atlas', '--port', '0', '--json'];
const studio = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => studio.kill());
const { url } = JSON.parse(await once(studio.stdout, 'data'));

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--enable-unsafe-swiftshader'] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(`${url}#globe`);
await page.getByLabel('The globe, satellite').hover({ timeout: 120_000 });
await page.mouse.down();
await page.mouse.move(900, 520);
await page.mouse.up();
await page.getByText('mm/yr').waitFor();
await sharp(await page.screenshot())
  .webp({ quality: 90, smartSubsample: true })
  .toFile('docs/images/studio.webp');
await browser.close();
studio.kill();
