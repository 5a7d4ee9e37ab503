/** How one program that speaks OpenCode 1's API differs from another. */
export interface Program {
  /** Its name in a session's row, if it is not OpenCode. */
  agent?: string;
  servesSessionPages: boolean;
  /** "Always" also releases what other sessions wait on. */
  releasesOtherSessions: boolean;
  /** What to say of a yes that it acknowledged and ignored, if it does that. */
  ignoredAnswer?: string;
  /** Where "always" applies, and for how long. */
  grantReach(directory: string): string;
}

export const OPENCODE: Program = {
  servesSessionPages: true,
  releasesOtherSessions: false,
  grantReach: (directory) => `in every session in ${directory}, until OpenCode restarts`,
};
