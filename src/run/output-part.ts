export async function outputPart(index: number): Promise<number> {
  return index;
}
