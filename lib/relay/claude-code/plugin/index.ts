import type { Plugin } from '../../agent';
import { isRunning } from '../../platform/process';
import { NEWER_EVENTS } from '../hook-events';
import { statusPids } from '../status-file';
import { hasPluginFiles, MARKETPLACE_FOLDER, removePluginFiles, writePluginFiles } from './files';
import { entriesIn, register, reportsLoadError, settingsFile, unregister } from './registration';

function hasOpenSession(profile: string): boolean {
  return statusPids(profile).some(isRunning);
}

export const plugin: Plugin = {
  changes: (profile) =>
    `Claude Code gets a plugin. It adds one entry each to “enabledPlugins” and “extraKnownMarketplaces” in ${settingsFile(profile)}, and leaves your other settings and hooks alone.`,

  isInstalled: (profile) => hasPluginFiles() && entriesIn(profile).plugin === true,

  install(profile, program): void {
    // Damaged settings stop the install here, before anything is written.
    entriesIn(profile);
    let events = NEWER_EVENTS;
    writePluginFiles(events);
    register(profile, program);
    // An older Claude Code would list the plugin as failed, so the newest events go first.
    while (program && events.length > 0 && reportsLoadError(profile, program)) {
      events = events.slice(1);
      writePluginFiles(events);
    }
  },

  uninstall: (profile) =>
    unregister(profile) ? [`the plugin's entries in ${settingsFile(profile)}`] : [],

  shared: {
    folder: MARKETPLACE_FOLDER,
    remove: (profiles) => removePluginFiles({ hasOpenSessions: profiles.some(hasOpenSession) }),
  },
};
