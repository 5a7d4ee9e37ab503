import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { releaseUnusedHosts, unusedHosts } from '@/lib/browser/page/host-access';
import { type StoredSettings, setAsideKeys } from '@/lib/storage/settings';
import { Confirm } from '../ui/confirm';
import { Section } from './fields';

/** What is still held and no longer used. Usually nothing, and then no section is shown. */
export function LeftoverData({ stored }: { stored: StoredSettings }): JSX.Element | null {
  const [setAside, setSetAside] = useState<string[]>([]);
  const [hosts, setHosts] = useState<string[]>([]);
  const [erasing, setErasing] = useState(false);

  function read(): void {
    void setAsideKeys().then(setSetAside);
    void unusedHosts().then(setHosts);
  }
  useEffect(() => {
    read();
    browser.permissions.onRemoved.addListener(read);
    return () => browser.permissions.onRemoved.removeListener(read);
  }, [stored]);

  if (setAside.length + hosts.length === 0) return null;
  return (
    <Section title="No longer used">
      <ul class="plain-list box ruled">
        {setAside.length > 0 && (
          <li class="row spread">
            Old settings that were set aside, with their keys and passwords
            <button type="button" class="danger" onClick={() => setErasing(true)}>
              Erase old settings
            </button>
          </li>
        )}
        {hosts.length > 0 && (
          <li class="row spread">
            Permission to reach {hosts.map((pattern) => pattern.slice(0, -2)).join(', ')}
            <button type="button" onClick={releaseUnusedHosts}>
              Revoke permission
            </button>
          </li>
        )}
      </ul>
      {erasing && (
        <Confirm
          title="Erase the old settings?"
          action="Erase"
          onConfirm={() => browser.storage.local.remove(setAside).then(read)}
          onClose={() => setErasing(false)}
        >
          They cannot be brought back. Your present settings stay.
        </Confirm>
      )}
    </Section>
  );
}
