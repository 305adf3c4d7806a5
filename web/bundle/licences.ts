import { readdir, readFile } from "node:fs/promises";
import path from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const rule = `\n\n${"-".repeat(80)}\n\n`;

/** Returns the notices of the packages that the bundled files come from, and then those in `otherFiles`. */
export async function collectLicences(name: string, project: string, bundled: string[], otherFiles: string[]): Promise<string> {
  const packages = new Set(bundled.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = await Promise.all([...packages].sort().map((dir) => notice(path.join(project, dir))));
  const others = await Promise.all(otherFiles.map(readText));
  return [`Kith's ${name} bundles the following software.`, ...notices, ...others].join(rule) + "\n";
}

async function notice(dir: string): Promise<string> {
  const { name, version, license, author } = JSON.parse(await readText(path.join(dir, "package.json"))) as Manifest;
  const files = (await readdir(dir)).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort();
  if (!license && files.length === 0) {
    throw new Error(`${name} states no licence`);
  }
  const texts = await Promise.all(files.map((file) => readText(path.join(dir, file))));
  const credit = author ? `, by ${typeof author === "string" ? author : author.name}` : "";
  return [`${name} ${version} (${license ?? "see below"})${credit}`, ...texts].join("\n\n");
}

async function readText(file: string): Promise<string> {
  return (await readFile(file, "utf8")).replaceAll("\r\n", "\n").trim();
}
