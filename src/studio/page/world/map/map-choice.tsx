import type { Signal } from '@preact/signals';
import { Button, Section } from '../../ui/controls.tsx';

const titleOf = (name: string) => (name === 'koppen' ? 'Köppen class' : name[0].toUpperCase() + name.slice(1));

export function nextOf(names: string[], chosen: Signal<string>): void {
  if (names.length > 0) chosen.value = names[(names.indexOf(chosen.value) + 1) % names.length];
}

export const MapChoice = ({ title, names, chosen }: { title: string; names: string[]; chosen: Signal<string> }) => (
  <Section title={title}>
    <div class="map-choice">
      {names.map((name) => (
        <Button key={name} quiet pressed={name === chosen.value} onClick={() => Object.assign(chosen, { value: name })}>
          {titleOf(name)}
        </Button>
      ))}
    </div>
  </Section>
);
