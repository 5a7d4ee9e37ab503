import type { Hub } from './core/hub';

/** One call of a hook, which waits until `reply` is called. */
export interface HookCall {
  message: unknown;
  /** Aborts if the hook goes away first. */
  signal: AbortSignal;
  /** Shows the hook that the relay has not hung. */
  keepAlive(): void;
  /** Without a value, the hook prints nothing, which leaves the decision to the terminal. */
  reply(output?: object): void;
}

export interface AgentWatcher {
  onHook?(call: HookCall): void;
  /** Whether the relay is in touch with the agent, in a few words, for `status`. */
  status(): string;
}

/** One kind of terminal agent. */
export interface Agent {
  /** Its name on the command line and in a hook's message. */
  id: string;
  name: string;
  /** Its command on the PATH. */
  program: string;
  watch(hub: Hub): AgentWatcher;
  /** For an agent that needs something installed in it. */
  plugin?: {
    /** What `install` will change, in whole sentences. */
    changes(): string;
    isInstalled(): boolean;
    install(): void;
    uninstall(): void;
  };
}
