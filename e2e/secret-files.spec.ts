import { startHook } from './servers/claude-code/hook';
import type { Extension } from './support/extension';
import { answer, expect } from './support/fixtures';
import { pairExtension, test } from './support/relay';

/** Both storage areas and every record of every database, which is all that an export draws on. */
function allStored({ probe }: Extension): Promise<string> {
  return probe.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => {
        request.onsuccess = () => resolve(request.result);
      });
    const { storage } = Reflect.get(globalThis, 'chrome');
    const stored: unknown[] = [await storage.local.get(), await storage.session.get()];
    for (const { name = '' } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        stored.push(await result(database.transaction(store).objectStore(store).getAll()));
      database.close();
    }
    return JSON.stringify(stored);
  });
}

test('the old lines of a secrets file are on its card, and are stored nowhere', async ({
  extension,
  home,
}) => {
  await pairExtension(extension, await home.setUp());
  home.write('.env', 'KEY=hunter2\n');
  const tool_input = { file_path: home.path('.env'), content: 'KEY=new\n' };
  const hook = startHook(home, { tool_name: 'Write', tool_input });
  const card = (await extension.open('/popup.html')).getByRole('article');
  await expect(card).toContainText('KEY=hunter2');
  await expect(card).toContainText('usually holds secrets');

  await expect.poll(() => allStored(extension)).toMatch(/relay\/request|PermissionRequest/);
  await expect.poll(() => allStored(extension)).toContain('has to be read from the server again');
  expect(await allStored(extension)).not.toContain('hunter2');

  await answer(card, 'Deny');
  await hook;
  await expect.poll(() => allStored(extension)).toMatch(/"parts":\[\{[^}]*are not kept/);
  expect(await allStored(extension)).not.toContain('hunter2');
});
