import { Button } from '../../ui/controls.tsx';
import { Swatch } from '../map/key.tsx';
import type { World } from '../world.ts';
import type { Brushes } from './brushes.ts';
import { kindOf, LANDFORMS, setLandform } from './landforms.ts';

const FORMS = ['sea', 'lake', ...Object.keys(LANDFORMS), 'outline'];

/** The classes of a drawn map are guesses. Here they are put right, colour by colour. */
export function ConfirmClasses({ world, brushes }: { world: World; brushes: Brushes }) {
  const entry = world.classes[brushes.index];
  const isIn = (form: string) => (LANDFORMS[form] ? LANDFORMS[form].peak_m === entry.peak_m : form === kindOf(entry));
  const finish = () => {
    brushes.isConfirming.value = false;
    return world.save();
  };
  return (
    <section class="confirm" aria-label="Check the classes">
      <p>Click each colour of your map, and put right any that was guessed wrong.</p>
      <div class="row">
        <Swatch rgb={entry.rgb} />
        <strong>{entry.name}</strong> is
        {FORMS.map((form) => (
          <Button key={form} pressed={isIn(form)} onClick={() => setLandform(world, brushes.index, form)}>
            {form}
          </Button>
        ))}
        <Button primary onClick={finish}>
          Done
        </Button>
      </div>
    </section>
  );
}
