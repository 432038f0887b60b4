import { computed, type Signal, signal } from '@preact/signals';
import type { FieldPath } from '../../../../core/input/errors.ts';
import type { Schema } from '../../../../core/input/fields.ts';
import { KEYS_OF_KIND, kindOf, legendSchema, type PaintedClass } from '../../../../painting/settings/legend.ts';
import { manifestSchema } from '../../../../painting/settings/manifest.ts';
import { overlayLegendSchema } from '../../../../painting/settings/overlay-legend.ts';
import { MANIFEST_FILES } from '../../../shared/world-messages.ts';
import type { Draft } from '../../draft.ts';
import { Editor } from '../../editor/editor.ts';
import type { World } from '../world.ts';

export const LAYERS = ['pipeline', 'detail', 'layers'];
/** Each has a form of its own, by its name on screen. */
export const PARTS: Record<string, FieldPath> = {
  Planet: ['planet'],
  Erosion: ['pipeline'],
  Climate: ['pipeline', 'climate'],
  Detail: ['pipeline', 'detail'],
  Surface: ['surface'],
};
/** These change the painting or other files with them, so they are set beside the brushes. */
const BRUSH_KEYS = ['name', 'rgb'];
const ELSEWHERE = [...Object.values(PARTS), LAYERS, ...MANIFEST_FILES].map(String);

class WorldEditor extends Editor {
  readonly faults = computed(() => this.world.faults);

  constructor(
    private readonly world: World,
    draft: Draft,
    schema: Schema,
    selected: Signal<FieldPath>,
  ) {
    super(draft, schema, selected, [LAYERS]);
  }

  shows(path: FieldPath): boolean {
    const [list, index, key] = path;
    if (typeof index !== 'number') return !ELSEWHERE.includes(String(path));
    const kind = list === 'classes' && kindOf(this.world.classes[index] as PaintedClass);
    const own: readonly unknown[] = kind ? KEYS_OF_KIND[kind] : [];
    return kind ? own.includes(key) || key === 'derived' || !!this.errorAt(path) : !BRUSH_KEYS.includes(String(key));
  }

  namesFor(list: string): string[] | undefined {
    const { classes, marks } = this.world;
    const named = list === 'marks' ? marks : list.endsWith('classes') ? classes.filter(({ stroke }) => !stroke) : null;
    return named?.map(({ name }) => name);
  }
}

/** One for each of the world's files. They share a selection, since the files share no first key. */
export function editorsOf(world: World) {
  const selected = signal(PARTS.Detail);
  const editorOf = (draft: Draft, schema: Schema): Editor => new WorldEditor(world, draft, schema, selected);
  return {
    manifest: editorOf(world.manifest, manifestSchema),
    classes: editorOf(world.legend, legendSchema),
    marks: world.overlayLegend && editorOf(world.overlayLegend, overlayLegendSchema),
  };
}

export type Editors = ReturnType<typeof editorsOf>;
