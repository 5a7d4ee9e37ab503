import type { JSX } from 'preact';
import { useEffect, useId } from 'preact/hooks';
import { webUrl } from '@/lib/model/address';
import type { Entry } from '@/lib/model/draft';
import type { FormField } from '@/lib/model/request';
import { VisibleText } from '../../content/visible-text';
import { WebLink } from '../../ui/web-link';
import type { DraftProps } from './answer';
import { entryOf, readField } from './form-values';
import { loadPatternEngine } from './pattern';
import { own } from './replies';

export function FormEntry({
  field,
  draft,
  edit,
  tried,
  disabled,
}: DraftProps & { field: FormField }): JSX.Element {
  const id = useId();
  const entry = entryOf(field, draft.entries);
  const isEdited = own(draft.entries, field.key) !== undefined;
  const hasPattern = field.type === 'text' && Boolean(field.pattern);
  useEffect(() => void (hasPattern && loadPatternEngine()), [hasPattern]);
  const fault = tried || isEdited ? readField(field, entry).fault : undefined;
  const set = (value: Entry): void => edit({ entries: { ...draft.entries, [field.key]: value } });
  const shared = {
    id,
    disabled,
    'aria-describedby': `${id}-hint ${id}-fault`,
    'aria-invalid': Boolean(fault),
  };

  const label = <VisibleText text={field.label} />;
  const hint = (
    <p id={`${id}-hint`} class="hint prose" dir="auto">
      {!field.required && field.type !== 'boolean' && 'Optional. '}
      <VisibleText text={field.description ?? ''} />
    </p>
  );
  const faultLine = fault && (
    <p id={`${id}-fault`} class="fault">
      {fault}
    </p>
  );

  if (field.type === 'boolean') {
    return (
      <div>
        <label class="option">
          <input
            {...shared}
            type="checkbox"
            checked={entry === true}
            onChange={() => set(entry !== true)}
          />
          <span class="option-label">{label}</span>
        </label>
        {hint}
      </div>
    );
  }

  if (field.type === 'text' || field.type === 'number') {
    return (
      <div class="stack tight">
        <div>
          <label for={id}>{label}</label>
          {hint}
        </div>
        <textarea
          {...shared}
          rows={1}
          dir="auto"
          autocomplete="off"
          inputMode={field.type === 'number' ? 'decimal' : 'text'}
          aria-required={field.required}
          value={typeof entry === 'string' ? entry : ''}
          data-enter-sends
          data-default={isEdited ? undefined : ''}
          onInput={(event) => set(event.currentTarget.value)}
        />
        {faultLine}
      </div>
    );
  }

  const single = field.type === 'one-of';
  const { options } = field;
  const picked = [entry].flat().filter((value) => typeof value === 'string');
  const toggled = (value: string): string[] =>
    picked.includes(value) ? picked.filter((other) => other !== value) : [...picked, value];
  return (
    <fieldset class="stack tight" aria-describedby={`${id}-hint ${id}-fault`}>
      <legend>{label}</legend>
      {hint}
      {options.map(({ value, label }) => (
        <label key={value} class="option">
          <input
            type={single ? 'radio' : 'checkbox'}
            name={id}
            disabled={disabled}
            checked={picked.includes(value)}
            onChange={() => set(single ? [value] : toggled(value))}
          />
          <span class="option-label" dir="auto">
            <VisibleText text={label} />
          </span>
        </label>
      ))}
      {single && !field.required && picked.length > 0 && (
        <div>
          <button type="button" class="quiet small" onClick={() => set([])}>
            Clear
          </button>
        </div>
      )}
      {faultLine}
    </fieldset>
  );
}

/** The host is shown as the browser will resolve it, so a look-alike name shows as punycode. */
export function PageToVisit({ address }: { address: string }): JSX.Element {
  const url = webUrl(address);
  return (
    <div class="stack tight">
      <code class="code">
        <VisibleText text={address} />
      </code>
      {url ? (
        <p>
          <WebLink href={address}>Open {url.host}</WebLink>, then choose Send answer when you are
          done there.
        </p>
      ) : (
        <p class="notice caution">This is not a web address, so it cannot be opened from here.</p>
      )}
    </div>
  );
}
