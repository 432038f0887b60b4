/** All that the command and its threads run. It is built into one script, of which each part starts when first needed. */
export const command = async () => (await import('../program.ts')).runCommand;

export async function worker() {
  const { serving } = await import('../../runtime/pool.ts');
  return serving((await import('../../commands/seeds/tasks.ts')).TASKS_AND_SEEDS);
}
