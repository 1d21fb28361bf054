/** As in the Playground, code that uses Havok and does not start it finds it in the global `HK`. */
export async function provideHavok(code: string, start?: () => Promise<unknown>): Promise<void> {
  if (start && code.includes('HavokPlugin') && !code.includes('HavokPhysics'))
    Object.assign(globalThis, { HK: await start() });
}
