import type { JSX } from 'preact';

export function ExposureWarning(): JSX.Element {
  return (
    <p class="notice caution">
      This address is plain http beyond this machine. Anyone on the network could read your
      credentials and your agents’ work. Use https or a tunnel if you can.
    </p>
  );
}
