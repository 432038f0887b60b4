import { sent, serve } from './studio.ts';
import { coloursOf, HEIGHT, studioWorld, WIDTH } from './studio-world.ts';

const MARGIN_PX = 20;

/** What a user does on a page. Places are in the painting's pixels, with the whole world fitted on screen. */
export function handsOn(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const moveTo = async ([x, y]) => {
    const box = await page.locator('canvas.map').boundingBox();
    const scale = (box.width - 2 * MARGIN_PX) / WIDTH;
    await page.mouse.move(
      box.x + MARGIN_PX + (x + 0.5) * scale,
      box.y + box.height / 2 + (y + 0.5 - HEIGHT / 2) * scale,
    );
  };
  const drag = async (from, to = from, button = 'left') => {
    await moveTo(from);
    await page.mouse.down({ button });
    await moveTo(to);
    await page.mouse.up({ button });
  };
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const told = (text) => page.getByRole('status').filter({ hasText: text }).waitFor();
  const save = async () => {
    await press('Control+s');
    await told(/^Saved /);
  };
  const field = (name) => page.getByLabel(name, { exact: true });
  const brush = (name) => page.locator('.choice').filter({ hasText: name });
  return { page, button, field, brush, moveTo, drag, press, told, save };
}

/** Serves a new copy of the test world, and opens its canvas. */
export async function opened(openPage, files, options) {
  const space = await studioWorld(files);
  const { url, fetch } = await serve(space.folder, options);
  const page = await openPage(url);
  await page.locator('canvas.map').waitFor();
  const onScreen = async (sheet) => {
    await sent(page);
    return coloursOf(await (await fetch(`/world/${sheet}.png`)).arrayBuffer());
  };
  return { ...space, ...handsOn(page), url, onScreen, colours: (name) => coloursOf(space.path(name)) };
}
