import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './controls.tsx';

export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    (dialog.current?.querySelector('input') ?? dialog.current)?.focus();
  }, []);
  return (
    <dialog ref={dialog} tabIndex={-1} aria-label={props.title} onClose={props.onClose}>
      <header>
        <h2>{props.title}</h2>
        <Button icon="close" label="Close" quiet onClick={props.onClose} />
      </header>
      {props.children}
    </dialog>
  );
}

const questions = signal<{ title: string; text: string; answers: string[]; reply(answer?: string): void }[]>([]);

/** Resolves to the answer chosen, or to undefined if the question is dismissed. */
export const ask = <Answer extends string>(title: string, text: string, answers: Answer[]) =>
  new Promise<Answer | undefined>((resolve) => {
    const reply = (answer?: Answer) => {
      questions.value = questions.value.filter((each) => each.reply !== reply);
      resolve(answer);
    };
    questions.value = [...questions.value, { title, text, answers, reply }];
  });

export function Question() {
  const [question] = questions.value;
  if (!question) return null;
  return (
    <Dialog key={question} title={question.title} onClose={() => question.reply()}>
      <p>{question.text}</p>
      <footer>
        {question.answers.map((answer) => (
          <Button key={answer} onClick={() => question.reply(answer)}>
            {answer}
          </Button>
        ))}
      </footer>
    </Dialog>
  );
}
