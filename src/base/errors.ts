/** Bad usage or bad input. The message names the cause and the cure; the CLI prints it alone and exits with 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as `ENOENT`. */
export function systemErrorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const FILE_CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a file is where a folder should be',
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder, not a file',
  ELOOP: 'its symbolic links go round in a circle',
  ENAMETOOLONG: 'the name is too long',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
  EROFS: 'the file system is read-only',
};

/** Runs a file operation, and turns its failure into a message such as "Cannot read app.apk: permission denied". */
export function withFile<T>(verb: 'read' | 'write', path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const code = systemErrorCode(error);
    if (code === undefined) throw error;
    throw new InputError(`Cannot ${verb} ${path}: ${FILE_CAUSES[code] ?? messageOf(error)}.`, { cause: error });
  }
}
