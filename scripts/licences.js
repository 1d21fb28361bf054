import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages that some of these files belong to, for a bundle that holds copies of them. */
export function licencesOf(files) {
  const folders = files.flatMap((file) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? []);
  const licences = [...new Set(folders)].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
  return licences.join('\n\n');
}
