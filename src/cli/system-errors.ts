const causes: Record<string, string | undefined> = {
  ENOENT: 'there is no such file.',
  EISDIR: 'it is a folder.',
  ENOTDIR: 'a part of its path is not a folder.',
  EEXIST: 'a part of its path is not a folder.',
  EACCES: 'permission is denied.',
  EPERM: 'permission is denied.',
  EROFS: 'its disk is read-only.',
  ENOSPC: 'its disk is full.',
  EBUSY: 'another program is using it.',
  ENAMETOOLONG: 'its name is too long.',
};

/** Throws the system's error in words that continue "Cannot open NAME: " or "Cannot write NAME: ". */
export function explain(cause: NodeJS.ErrnoException): never {
  throw new Error(causes[cause.code ?? ''] ?? cause.message, { cause });
}
