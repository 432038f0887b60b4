/** What outlasts a run of the studio: unsaved work, and the token. It lies apart from any project, whose folder may be full. */
import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { canonical } from '../../runtime/paths.ts';

const PRIVATE = { mode: 0o600 };
const TOKEN_LIFE_MS = 24 * 3600e3;

export const usualStateFolder = (): string =>
  join(process.env.XDG_STATE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.local', 'state'), 'terrane');

/** One private file. No failure to write it may stop an edit, so that is only noted. */
export class Keepsake {
  /** Whether it lacks something that it was given. */
  isBehind = false;
  private readonly path: string;

  constructor(
    private readonly folder: string,
    name: string,
  ) {
    this.path = join(folder, name);
  }

  get ageMs(): number {
    return Date.now() - statSync(this.path).mtimeMs;
  }

  read(): Buffer | undefined {
    try {
      return readFileSync(this.path);
    } catch {
      return undefined;
    }
  }

  replace(data: Uint8Array | string): void {
    this.attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(`${this.path}.new`, data, PRIVATE);
        renameSync(`${this.path}.new`, this.path);
      } finally {
        rmSync(`${this.path}.new`, { force: true });
      }
    });
  }

  append(data: Uint8Array): void {
    this.attempt(() => appendFileSync(this.path, data, PRIVATE));
  }

  forget(): void {
    this.attempt(() => rmSync(this.path, { force: true }));
  }

  private attempt(write: () => void): void {
    try {
      write();
      this.isBehind = false;
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).syscall) throw error;
      this.isBehind = true;
    }
  }
}

export class Keepsakes {
  constructor(private readonly folder: string) {}

  /** For a user's file, or for one part of the project that the file heads. */
  of(path: string, part = ''): Keepsake {
    const name = createHash('sha256')
      .update(`${canonical(path)}\0${part}`)
      .digest('hex');
    return new Keepsake(join(this.folder, 'unsaved'), name.slice(0, 32));
  }

  /** That of the last start, if it was within a day, so that a page that has stayed open can still save. */
  token(): string {
    const kept = new Keepsake(this.folder, 'token');
    const last = String(kept.read());
    const token = /^[\da-f]{48}$/.test(last) && kept.ageMs < TOKEN_LIFE_MS ? last : randomBytes(24).toString('hex');
    kept.replace(token);
    return token;
  }
}
