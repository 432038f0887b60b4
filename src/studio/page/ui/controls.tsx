import type { ComponentChildren } from 'preact';
import { keyLabel } from '../keys.ts';
import { Icon, type IconName } from './icons.tsx';

interface ButtonProps {
  onClick?(): unknown;
  icon?: IconName;
  /** The tooltip, and the name of a button that shows only an icon. */
  label?: string;
  /** Shown in the tooltip; `useKeys` binds it. */
  shortcut?: string;
  primary?: boolean;
  quiet?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  children?: ComponentChildren;
}

/** With no `onClick`, it submits its form. */
export const Button = ({
  onClick,
  icon,
  label,
  shortcut,
  primary,
  quiet,
  pressed,
  disabled,
  children,
}: ButtonProps) => (
  <button
    type={onClick ? 'button' : 'submit'}
    class={['button', primary && 'primary', quiet && 'quiet', !children && 'square'].filter(Boolean).join(' ')}
    title={[label, shortcut && `(${keyLabel(shortcut)})`].filter(Boolean).join(' ')}
    aria-label={children ? undefined : label}
    aria-pressed={pressed}
    disabled={disabled}
    onClick={() => onClick?.()}
  >
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

interface TabsProps<Name> {
  label: string;
  /** What each is called on screen. */
  options: Partial<Record<Name & string, string>>;
  value: Name | null;
  onChange(name: Name): void;
}

export const Tabs = <Name extends string>({ label, options, value, onChange }: TabsProps<Name>) => (
  <div class="tabs" role="tablist" aria-label={label}>
    {(Object.keys(options) as Name[]).map((name) => (
      <button key={name} type="button" role="tab" aria-selected={name === value} onClick={() => onChange(name)}>
        {options[name]}
      </button>
    ))}
  </div>
);

/** A titled part of a side panel. */
export const Section = (props: { title: string; actions?: ComponentChildren; children?: ComponentChildren }) => (
  <section class="section" aria-label={props.title}>
    <header>
      <h2>{props.title}</h2>
      {props.actions}
    </header>
    {props.children}
  </section>
);

/** A part of a panel that starts folded. */
export const Fold = (props: { title: string; open?: boolean; children: ComponentChildren }) => (
  <details class="fold" open={props.open}>
    <summary>{props.title}</summary>
    {props.children}
  </details>
);

export const Problem = ({ children, mild }: { children: ComponentChildren; mild?: boolean }) =>
  children ? (
    <p class={mild ? 'problem mild' : 'problem'} role="alert">
      {children}
    </p>
  ) : null;
