import { ServerError } from '@/lib/stream/server-error';
import type { Api } from '../api';
import { noTerminal, problemAt } from './port-list';

/** Of several ports, one must answer, and none that answers may fail `test`. */
export async function testPorts(apis: Api[], test: (api: Api) => Promise<void>): Promise<void> {
  const answered = await Promise.all(
    apis.map(async (api) => {
      try {
        return (await api.isListening()) && (await test(api).then(() => true));
      } catch (error) {
        const { cause, message } = problemAt(api.url, error);
        throw new ServerError(cause, message);
      }
    }),
  );
  if (!answered.includes(true)) throw noTerminal();
}
