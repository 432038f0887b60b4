/** Letters and digits alone. A digit never follows a letter, as in "v2", which Unreal would take for a tile's index. */
export function fileNameOf(name: string, taken: Set<string>, kind = 'class'): string {
  const words =
    name
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
  const plain = [...words.join('_')].slice(0, 48).join('');
  const isKept = plain !== '' && !/^(con|prn|aux|nul)$/.test(plain) && !taken.has(plain);
  let unique = isKept ? plain : `${plain || 'unnamed'}_${kind}`;
  for (let count = 2; taken.has(unique); count++) unique = `${plain || 'unnamed'}_${kind}_${count}`;
  taken.add(unique);
  return unique;
}
