// A resource in a class-path folder is looked up live, but its contents are input, and so in the recording.
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../../base/scratch.ts';
import type { Recording } from '../recording/recording.ts';

/** `locations` leads from recorded folders to present ones. */
function isPresent(resource: string, locations: Map<string, string>): boolean {
  for (let end = resource.length; end > 0; end = resource.lastIndexOf('/', end - 1)) {
    const folder = locations.get(resource.slice(0, end));
    if (folder !== undefined) return existsSync(join(folder, resource.slice(end)));
  }
  return false;
}

/**
 * Locations for the resources that this machine lacks, such as the user's configuration, and for their folders on the class
 * path. They only need to exist, so one empty folder stands in for all.
 */
export function standIns(
  { resources, header }: Recording,
  locations: Map<string, string>,
  scratch: Scratch,
): Map<string, string> {
  const absent = [...resources].filter((resource) => !isPresent(resource, locations));
  if (absent.length === 0) return new Map();
  const folders = header.classPath.filter(
    (entry) => !locations.has(entry) && absent.some((path) => path.startsWith(`${entry}/`)),
  );
  const empty = mkdtempSync(join(scratch(), 'empty-'));
  return new Map([...folders, ...absent].map((path) => [path, empty]));
}

/** The recorded folder whose resources `folder` has now. Under that name, the program's reads of them match the recording. */
export function recordedNameOf({ resources, header }: Recording, folder: string): string | undefined {
  const candidates = [...resources].flatMap((resource) => {
    const recorded = header.classPath.find((entry) => resource.startsWith(`${entry}/`));
    return recorded !== undefined && isPresent(resource, new Map([[recorded, folder]])) ? recorded : [];
  });
  return candidates[0];
}
