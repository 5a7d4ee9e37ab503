import { NoordenSimulator } from '../servers/noorden/simulator';
import { type Served, serve } from '../servers/serve';
import { TalosSimulator } from '../servers/talos/simulator';
import type { StoredConnection } from './extension';

type Running<Simulator> = Simulator & Served & { connection: StoredConnection };
export type Talos = Running<TalosSimulator> & { signInLink(): string };
export type Noorden = Running<NoordenSimulator>;

export async function startTalos(): Promise<Talos> {
  const simulator = new TalosSimulator();
  const served = await serve(simulator);
  return Object.assign(simulator, served, {
    connection: { id: 'desk', kind: 'talos', name: 'Desk', url: served.url },
    signInLink: () => `${served.url}/?token=${simulator.token}`,
  });
}

export async function startNoorden(): Promise<Noorden> {
  const simulator = new NoordenSimulator();
  const served = await serve(simulator);
  const connection = {
    id: 'team',
    kind: 'noorden',
    name: 'Team',
    url: served.url,
    secret: simulator.key,
  };
  return Object.assign(simulator, served, { connection });
}
