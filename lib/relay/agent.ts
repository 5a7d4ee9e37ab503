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

/** What an agent needs installed in each of its profiles. A method that fails throws, and says why. */
export interface Plugin {
  /** `setup` never installs such a plugin unasked. It prints this sentence, on what the plugin adds. */
  optIn?: string;
  /** What `install` will change, in whole sentences. */
  changes(profile: string): string;
  isInstalled(profile: string): boolean;
  /** `program` is the path of the agent's command, if one was found. */
  install(profile: string, program?: string): void;
  /** Returns what it removed, as paths or short phrases. */
  uninstall(profile: string, program?: string): string[];
  /**
   * A folder in the relay's own that all profiles use. `remove` is called once none has the plugin,
   * and may leave what open sessions still need.
   */
  shared?: { folder: string; remove(profiles: string[]): void };
}

/** One kind of terminal agent. */
export interface Agent {
  /** Its name on the command line and in a hook's message. */
  id: string;
  name: string;
  /** Its command on the PATH. */
  program: string;
  /** Paths at which its installers leave the command off the PATH, best first. */
  otherPlaces?(): string[];
  /** A profile is a folder of the agent's settings and sessions. */
  profile: {
    /** The environment variable that chooses one. */
    variable: string;
    /** The name of the default one, in the home folder. */
    folder: string;
  };
  /** `profiles` are absolute paths, with the default one first. They need not exist. */
  watch(hub: Hub, profiles: string[]): AgentWatcher;
  plugin?: Plugin;
}
