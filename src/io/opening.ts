/** Names the file in whatever `action` throws. */
export async function opening<Result>(name: string, action: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (cause) {
    throw new Error(`Cannot open ${name}: ${(cause as Error).message}`, { cause });
  }
}
