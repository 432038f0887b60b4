// Makes the README's screenshot of the studio, with the starter world and its eroded land. Build first; it needs Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { chromium } from 'playwright-core';
import sharp from 'sharp';

const folder = '.cache/My world';
rmSync(folder, { recursive: true, force: true });
execFileSync(process.execPath, ['dist/terrane.js', 'init', 'world', folder]);
const args = ['dist/terrane.js', 'studio', folder, '--port', '0', '--json'];
const studio = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => studio.kill());
const { url } = JSON.parse(await once(studio.stdout, 'data'));

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--enable-unsafe-swiftshader'] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
page.setDefaultTimeout(300_000);
await page.goto(url);
await page.locator('.choice').filter({ hasText: 'highland' }).click();
await page.locator('.readout').waitFor();
await page.mouse.move(640, 690);
await page.mouse.wheel(0, -380);
await page.locator('.ground-view[aria-busy=true]').waitFor();
await page.locator('body:not(:has([aria-busy=true]))').waitFor();
await sharp(await page.screenshot())
  .webp({ quality: 90, smartSubsample: true })
  .toFile('docs/images/studio.webp');
await browser.close();
studio.kill();
